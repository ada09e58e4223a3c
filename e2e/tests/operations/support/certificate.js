import { chown } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, run } from '../../../support/programs.js';

/** Self-signed, for 127.0.0.1 by default. `account` is who must be able to read its key, if not this process's user. */
export async function makeCertificate(t, account, name = 'IP:127.0.0.1') {
  const folder = await makeFolder(t);
  if (account) await chown(folder, account.uid, account.gid);
  const [key, certificate] = [join(folder, 'key'), join(folder, 'certificate')];
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=${name}`.split(' ');
  const rest = ['-addext', 'basicConstraints=CA:FALSE', '-keyout', key, '-out', certificate];
  await run(t, ['openssl', ...request, ...rest], { ...account, cwd: folder });
  return { key, certificate };
}
