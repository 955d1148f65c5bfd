// Plays `.riv` files in Rive's own runtime, in headless Chromium.
//
//   node rive.js REQUESTS      a JSON list; see `Request`. CHROMIUM names the browser, if it is not /usr/bin/chromium.
//
// It writes `FILE.N.png` for the Nth time of each request, and prints where the named nodes were at each.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

/**
 * Only the `webgl2` runtime draws feathers.
 * @typedef {{file: string, runtime: 'canvas' | 'webgl2', width: number, height: number, timesSec: number[], nodes: string[]}} Request
 */

/** Runs in the page. @param {Request & {base64: string}} request */
async function play({ base64, runtime, width, height, timesSec, nodes }) {
  const folder = `/node_modules/@rive-app/${runtime}-advanced`;
  const start = (await import(`${folder}/${runtime}_advanced.mjs`)).default;
  const rive = await start({ locateFile: () => `${folder}/rive.wasm` });
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const renderer = rive.makeRenderer(canvas);
  // `false` keeps it from asking Rive's servers for assets. A damaged image would leave it waiting for ever.
  const loading = rive.load(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)), undefined, false);
  const file = await Promise.race([loading, new Promise((resolve) => setTimeout(resolve, 120_000))]);
  if (!file) throw new Error('the runtime cannot load it');
  const artboard = file.artboardByIndex(0);
  const animation = new rive.LinearAnimationInstance(artboard.animationByIndex(0), artboard);
  let passedSec = 0;
  return timesSec.map((timeSec) => {
    animation.advance(timeSec - passedSec);
    passedSec = timeSec;
    animation.apply(1);
    artboard.advance(0);
    renderer.clear();
    renderer.save();
    renderer.align(rive.Fit.contain, rive.Alignment.center, { minX: 0, minY: 0, maxX: width, maxY: height }, artboard.bounds);
    artboard.draw(renderer);
    renderer.restore();
    renderer.flush();
    rive.resolveAnimationFrame();
    const places = nodes.map((name) => artboard.node(name)).map((node) => [node.x, node.y, node.rotation, node.scaleX]);
    return { png: canvas.toDataURL().split(',')[1], places };
  });
}

const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';
// On SwiftShader, Chromium's accelerated 2D canvas now and then ignores a clip that its software canvas obeys.
const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-accelerated-2d-canvas'];
const browser = await chromium.launch({ executablePath, args });
try {
  const page = await browser.newPage();
  // Every request is answered from this folder, so nothing reaches a network.
  await page.route('**', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: '' });
    const contentType = pathname.endsWith('.wasm') ? 'application/wasm' : 'text/javascript';
    return route.fulfill({ contentType, path: fileURLToPath(new URL(`.${pathname}`, import.meta.url)) });
  });
  const found = [];
  for (const request of /** @type {Request[]} */ (JSON.parse(process.argv[2]))) {
    await page.goto('http://localhost/');
    const frames = await page.evaluate(play, { ...request, base64: readFileSync(request.file, 'base64') });
    frames.forEach(({ png }, index) => writeFileSync(`${request.file}.${index}.png`, png, 'base64'));
    found.push(frames.map(({ places }) => places));
  }
  console.log(JSON.stringify(found));
} finally {
  await browser.close();
}
