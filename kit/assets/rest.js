/* exported callOverRest */

/**
 * Calls a tool with no chat host. Only the `app://` copy of a wrapper includes this file.
 * @param {string} name
 * @param {Json} input
 * @returns {Promise<ToolResult>}
 */
async function callOverRest(name, input) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`/tools/${name}`, { method: 'POST', headers, body: JSON.stringify(input) });
  const body = await response.json();
  // REST puts the field's name before the message, and a view shows the message beside that field.
  if (!response.ok) {
    return { isError: true, _meta: { 'app/error': { ...body, error: body.error?.replace(`${body.field}: `, '') } } };
  }
  // PolyMCP's inspector answers this fetch with a whole MCP result.
  return Array.isArray(body.content) && (body.structuredContent || body.isError) ? body : { structuredContent: body };
}
