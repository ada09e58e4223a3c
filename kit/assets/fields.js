/* global say */
/* exported fieldsOf, isEdited, resetField, resetForm, readFields, sentName */

// Elements are told apart by their properties. In MCPJam they are not `instanceof` this window's classes.

/**
 * @param {ParentNode} scope
 * @returns {Field[]}
 */
function fieldsOf(scope) {
  return /** @type {Field[]} */ ([...scope.querySelectorAll('input[name],select[name],textarea[name]')]);
}

/** @param {AnyField} field */
function isEdited(field) {
  const { options } = field;
  if (options) return field.selectedIndex !== Math.max(0, [...options].findIndex((option) => option.defaultSelected));
  if (['checkbox', 'radio'].includes(field.type)) return field.checked !== field.defaultChecked;
  return field.value !== field.defaultValue || field.validity.badInput;
}

/**
 * Takes back a choice that the server refused. Typed text stays, to be corrected.
 * @param {AnyField} field
 */
function resetField(field) {
  for (const option of field.options ?? []) option.selected = option.defaultSelected;
  if (field.matches('input')) field.checked = field.defaultChecked;
  if (field.files) field.value = '';
}

/**
 * Goes through the prototype, because a field named `reset` hides the form's method.
 * @param {Element} form
 */
function resetForm(form) {
  HTMLFormElement.prototype.reset.call(form);
}

/**
 * A large photo as a JPEG with the area of `pixels` squared. Rejects for any other file, and if the browser cannot
 * decode it.
 * @param {File} file
 * @param {number} pixels
 */
async function shrunk(file, pixels) {
  if (!pixels || file.size < 1e6) throw new RangeError();
  const photo = await createImageBitmap(file);
  // A long till roll must stay wide enough to read.
  const scale = Math.min(1, pixels / Math.sqrt(photo.width * photo.height));
  const canvas = new OffscreenCanvas(photo.width * scale, photo.height * scale);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(photo, 0, 0, canvas.width, canvas.height);
  const small = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.8 });
  return small.size < file.size ? new File([small], file.name) : file;
}

/**
 * A control's value as a tool takes it, or undefined if it is to be left out. Throws if it cannot be read.
 * @param {AnyField} field
 */
async function readField(field) {
  if (field.files?.[0]) {
    const chosen = field.files[0];
    const file = await shrunk(chosen, Number(field.dataset.shrink)).catch(() => chosen);
    const reader = new FileReader();
    reader.readAsDataURL(file);
    await new Promise((loaded) => (reader.onloadend = loaded));
    if (reader.error) throw reader.error;
    return { name: file.name, base64: String(reader.result).split(',').pop() };
  }
  if (field.type === 'checkbox' && !field.hasAttribute('value')) return field.checked;
  if (['checkbox', 'radio'].includes(field.type) && !field.checked && !field.dataset.tool) return undefined;
  // A browser gives a blank value for `1-2` in a number field and for half a date, though the user sees their text.
  if (field.validity.badInput) throw new SyntaxError();
  if (field.value.trim() === '') return undefined;
  if (field.type === 'number') return Number(field.value);
  return 'json' in field.dataset ? JSON.parse(field.value) : field.value;
}

/**
 * Builds a tool's input. A name such as `lines.0.amount` is a path, and gaps in a list close up.
 * Rejects with a `Failure` if a field cannot be read.
 * @param {(Field | HTMLButtonElement)[]} fields
 * @returns {Promise<Json>}
 */
async function readFields(fields) {
  /** @type {Json} */
  const input = Object.create(null);
  for (const field of fields) {
    if (!field.name || field.disabled) continue;
    const value = await readField(field).catch(() => {
      const message = field.type === 'file' ? say('file-unreadable') : say('not-valid');
      throw { message, field: sentName(field, fields) };
    });
    if (value === undefined) continue;
    const path = field.name.split('.');
    const last = path.length - 1;
    path.reduce((holder, key, depth) => {
      return (holder[key] = depth === last ? value : (holder[key] ?? (/^\d+$/.test(path[depth + 1]) ? [] : {})));
    }, input);
  }
  return JSON.parse(JSON.stringify(input, (_, value) => (Array.isArray(value) ? value.filter(() => true) : value)));
}

/**
 * A field's name as the server knows it, once the gaps in its lists have closed up.
 * @param {{ name: string }} field
 * @param {{ name: string, value: string }[]} fields All that were sent with it.
 */
function sentName({ name }, fields) {
  return name.replace(/\.(\d+)\b/g, (_, at, offset) => {
    const list = name.slice(0, offset + 1);
    const filled = fields.filter((it) => it.name.startsWith(list) && it.value.trim());
    return `.${new Set(filled.map((it) => parseInt(it.name.slice(list.length))).filter((row) => row < at)).size}`;
  });
}
