// Runs one measurement in a fresh process. It is plain JavaScript, so that no TypeScript loader affects the timing.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { deserialize } from 'node:v8';

const { input, points, edits, enginePath } = deserialize(readFileSync(process.argv[2]));
const { createEngine } = await import(pathToFileURL(enginePath).href);

function timed(run) {
  const start = performance.now();
  const value = run();
  return { value, ms: performance.now() - start };
}

function heapUsed() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const heapBefore = heapUsed();
const first = timed(() => {
  const engine = createEngine();
  return { engine, result: engine.build(input) };
});
const { engine, result } = first.value;
const peak = process.resourceUsage().maxRSS * 1024;
const held = heapUsed() - heapBefore;
const sha256 = createHash('sha256').update(result.stdout).digest('hex');
result.explain();

/** Each edit makes a new text, so that it cannot be answered from the engine's cache. */
function rebuildTimes(point) {
  const text = input.files[point.file];
  return Array.from({ length: edits }, (_, count) => {
    const edited = `${text.slice(0, point.offset)}${count + 1}${text.slice(point.offset)}`;
    const files = { ...input.files, [point.file]: edited };
    return timed(() => engine.build({ ...input, files }).explain()).ms;
  });
}

const rebuilds = Object.entries(points).map(([name, point]) => [name, point ? rebuildTimes(point) : []]);
const heldAfterEdits = heapUsed() - heapBefore;
console.log(JSON.stringify({ first: first.ms, peak, held, heldAfterEdits, sha256, ...Object.fromEntries(rebuilds) }));
