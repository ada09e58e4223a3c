import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';

/** The allocator reserves more than it touches, so the peak that is asserted is well below the hard cap. */
export const CAPPED = ['prlimit', `--data=${1 << 30}`];

export async function assertPeakBelow(server, mebibytes) {
  const status = await readFile(`/proc/${server.program.pid}/status`, 'utf8');
  const peak = status.match(/VmHWM:\s*(\d+) kB/)[1] >> 10;
  assert.ok(peak < mebibytes, `The server took ${peak} MiB.`);
}
