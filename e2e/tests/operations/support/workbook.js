import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makeFolder, run } from '../../../support/programs.js';

const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const link = (id, kind, target) => `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${kind}" Target="${target}"/>`;

/** Writes a compressed workbook of `copies` sheets that each hold the XML `rows`, and gives its path. */
export async function writeWorkbook(t, { rows, copies = 1, sharedText = '' }) {
  const numbers = Array.from({ length: copies }, (_, at) => at + 1);
  const names = numbers.map((n) => `<sheet name="S${n}" sheetId="${n}" r:id="s${n}"/>`).join('');
  const links = numbers.map((n) => link(`s${n}`, 'worksheet', `worksheets/sheet${n}.xml`)).join('');
  const sheet = `<worksheet><sheetData>${rows}</sheetData></worksheet>`;
  const parts = {
    '_rels/.rels': `<Relationships>${link('w', 'officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONSHIPS}"><sheets>${names}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links}</Relationships>`,
    'xl/sharedStrings.xml': `<sst><si><t>${sharedText}</t></si></sst>`,
    ...Object.fromEntries(numbers.map((n) => [`xl/worksheets/sheet${n}.xml`, sheet])),
  };
  const cwd = await makeFolder(t);
  for (const [name, xml] of Object.entries(parts)) {
    await mkdir(dirname(join(cwd, name)), { recursive: true });
    await writeFile(join(cwd, name), xml);
  }
  await run(t, ['python3', '-m', 'zipfile', '-c', 'book.xlsx', ...(await readdir(cwd))], { cwd });
  return join(cwd, 'book.xlsx');
}
