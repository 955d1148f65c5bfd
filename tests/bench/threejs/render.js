// Node side: serves the page on loopback, drives Chromium, writes the PNGs and their hashes.
//
//   node render.js JOB OUT_DIR FRAMES      CHROMIUM names the browser, if it is not /usr/bin/chromium.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { chromium } from 'playwright-core';

const [jobPath, outDir, count] = process.argv.slice(2);
/** @type {import('./job.js').Job} */
const job = JSON.parse(readFileSync(jobPath, 'utf8'));
const { width, height } = job.output;

/** @param {string} type @param {Buffer} data */
function chunk(type, data) {
  const out = Buffer.alloc(data.length + 12);
  out.writeUInt32BE(data.length);
  out.write(type, 4);
  data.copy(out, 8);
  out.writeUInt32BE(zlib.crc32(out.subarray(4, -4)), out.length - 4);
  return out;
}

// Bottom-up RGBA to an RGB PNG. Grain leaves few repeats to search for, so this uses the
// Sub filter and Huffman coding alone.
/** @param {Buffer} rgba */
async function encodePng(rgba) {
  const rows = Buffer.allocUnsafe(height * (width * 3 + 1));
  for (let y = height - 1, o = 0; y >= 0; y--) {
    rows[o++] = 1;
    for (let i = y * width * 4, end = i + width * 4, r = 0, g = 0, b = 0; i < end; i += 4) {
      rows[o++] = rgba[i] - r; r = rgba[i];
      rows[o++] = rgba[i + 1] - g; g = rgba[i + 1];
      rows[o++] = rgba[i + 2] - b; b = rgba[i + 2];
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const data = await promisify(zlib.deflate)(rows, { strategy: zlib.constants.Z_HUFFMAN_ONLY, chunkSize: rows.length });
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), chunk('IHDR', header), chunk('IDAT', data), chunk('IEND', Buffer.alloc(0))]);
}

/** @type {string[]} */
const hashes = [];
/** @param {number} frame @param {Buffer} png */
function save(frame, png) {
  const name = `frame_${String(frame).padStart(5, '0')}.png`;
  writeFileSync(join(outDir, name), png);
  hashes[frame] = `${createHash('sha256').update(png).digest('hex')}  ${name}\n`;
}

/** @param {string} path @returns {[string, Buffer]} */
const script = (path) => ['text/javascript', readFileSync(new URL(path, import.meta.url))];
/** @type {Record<string, [string, string | Buffer]>} */
const files = {
  '/': ['text/html', `<!doctype html><body style="margin:0;overflow:hidden">
    <script type="importmap">{"imports":{"three":"/three.module.js","three/addons/utils/":"/"}}</script>
    <script type="module" src="/page.js"></script>`],
  '/job': ['application/json', JSON.stringify(job)],
  '/page.js': script('page.js'),
  '/three.module.js': script('node_modules/three/build/three.module.js'),
  '/three.core.js': script('node_modules/three/build/three.core.js'),
  '/BufferGeometryUtils.js': script('node_modules/three/examples/jsm/utils/BufferGeometryUtils.js'),
};
const server = createServer(async (request, response) => {
  const frame = request.url?.match(/^\/frame\/(\d+)$/)?.[1];
  if (frame) {
    const body = Buffer.concat(await request.toArray());
    save(Number(frame), await encodePng(body));
  }
  const [type, body] = files[request.url ?? ''] ?? ['text/plain', ''];
  response.writeHead(200, { 'content-type': type }).end(body);
});
await new Promise((ready) => server.listen(0, '127.0.0.1', () => ready(null)));
mkdirSync(outDir, { recursive: true });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
  args: [
    '--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu',
    '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync',
  ],
});
try {
  const page = await browser.newPage({ viewport: { width, height } });
  page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
  page.on('pageerror', (error) => console.error(error));
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await page.goto(`http://127.0.0.1:${port}/`);
  const adapter = await (await page.waitForFunction(() => globalThis.bench?.adapter, null, { polling: 20 })).jsonValue();
  if (!adapter?.includes('llvmpipe')) throw new Error(`wanted llvmpipe, and got ${adapter}`);
  await page.evaluate((frames) => globalThis.bench?.upload(frames), Number(count));
  writeFileSync(join(outDir, 'SHA256SUMS'), hashes.join(''));
} finally {
  await browser.close();
  server.close();
}
