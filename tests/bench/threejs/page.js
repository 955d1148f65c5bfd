// Browser side: builds the job's first shot with three.js and draws one frame per call.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @import { Element, Job, Light, Track, Triple } from './job.js' */

/** @type {Job} */
const job = await (await fetch('/job')).json();
const { width, height } = job.output;
const { style, sets, timeline } = job.documents;
const set = sets[0];
const keys = timeline.scenes[0].shots[0].camera;
const lighting = set.lighting[0];
/** @param {Triple} a */
const vec = (a) => new THREE.Vector3(...a);
/** @param {string} c */
const colour = (c) => new THREE.Color(c.startsWith('@') ? style.palette[c.slice(1)] : c);

/** @param {Track} track @param {number} frame */
function sample(track, frame) {
  const b = track.find((k) => k.frame >= frame) ?? track[track.length - 1];
  const a = track.findLast((k) => k.frame <= frame) ?? track[0];
  const t = a === b ? 0 : (frame - a.frame) / (b.frame - a.frame);
  const to = [b.value].flat();
  return [a.value].flat().map((v, i) => v + (to[i] - v) * t);
}

// One primitive in world space. `push` is the direction in which a vertex moves to form the
// ink hull; it is equal for coincident vertices, so the hull stays closed at hard edges.
/** @param {Element} el */
function primitive(el) {
  const box = el.piece === 'prim.box';
  const g = box ? new THREE.BoxGeometry(1, 1, 1) : new THREE.CylinderGeometry(0.5, 0.5, 1, 32);
  const push = g.attributes.position.clone();
  g.scale(...el.sizeM);
  const turn = new THREE.Matrix4().makeRotationY(THREE.MathUtils.degToRad(el.yawDeg ?? 0));
  if (!box && el.params?.axis === 'x') turn.multiply(new THREE.Matrix4().makeRotationZ(Math.PI / 2));
  if (!box && el.params?.axis === 'z') turn.multiply(new THREE.Matrix4().makeRotationX(Math.PI / 2));
  g.applyMatrix4(turn).translate(...el.positionM);
  const rgb = colour(el.color).toArray();
  g.setAttribute('push', push.applyMatrix4(turn));
  g.setAttribute('color', new THREE.Float32BufferAttribute(Array(push.count).fill(rgb).flat(), 3));
  return g.deleteAttribute('uv');
}

// One draw call for the set, small pieces first so that hidden wall pixels are never shaded.
/** @param {Element} el */
const span = (el) => Math.hypot(...el.sizeM);
const geometry = mergeGeometries(set.elements.toSorted((a, b) => span(a) - span(b)).map(primitive));

// Vignette and grain depend only on the pixel, so they run at the end of each material
// instead of in a second full-screen pass.
const shared = { seed: { value: 0 }, resolution: { value: new THREE.Vector2(width, height) } };
const declarations = 'uniform int seed; uniform vec2 resolution;\n';
const post = `
  vec2 fromCentre = gl_FragCoord.xy / resolution - 0.5;
  uint h = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u + uint(seed) * 26699u;
  h = (h ^ (h >> 15)) * 0x2c1b3c6du;
  h = (h ^ (h >> 12)) * 0x297a2d39u;
  gl_FragColor.rgb *= 1.0 - float(${style.post.vignette}) * 2.0 * dot(fromCentre, fromCentre);
  gl_FragColor.rgb += (float(h >> 8) / 16777216.0 - 0.5) * float(${style.post.grain});`;

/** @param {THREE.Vector3 | THREE.Color} v */
const glsl = (v) => `vec3(${[...v].map((x) => x.toFixed(6))})`;
/** @param {Light} light */
const radiance = (light) => glsl(colour(light.color).multiplyScalar(light.energy));
/** @param {Light} light */
const towards = (light) => glsl(vec(light.direction).normalize().negate());
const bands = style.shading.bands;

// Only what the job asks for, with one filtered shadow tap: every instruction counts on a CPU.
const toon = new THREE.ShaderMaterial({
  lights: true,
  vertexColors: true,
  uniforms: { ...THREE.UniformsUtils.clone(THREE.UniformsLib.lights), ...shared },
  vertexShader: `
    uniform mat4 directionalShadowMatrix[1];
    out vec3 base, lit, shadowCoord;
    out float facing;
    void main() {
      vec3 tint = ${glsl(colour(style.shading.shadowTint))};
      base = color * (${radiance(lighting.ambient)} + tint
        + ${radiance(lighting.fill)} * max(dot(normal, ${towards(lighting.fill)}), 0.0));
      lit = color * (${radiance(lighting.key)} - tint);
      facing = dot(normal, ${towards(lighting.key)});
      shadowCoord = (directionalShadowMatrix[0] * vec4(position + normal * 0.02, 1.0)).xyz;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `${declarations}
    uniform sampler2DShadow directionalShadowMap[1];
    in vec3 base, lit, shadowCoord;
    in float facing;
    void main() {
      float band = min(floor(max(facing, 0.0) * ${bands}.0) / ${bands - 1}.0, 1.0);
      gl_FragColor = vec4(base + lit * band * texture(directionalShadowMap[0], shadowCoord), 1.0);
      #include <colorspace_fragment>
      ${post}
    }`,
});

const ink = new THREE.ShaderMaterial({
  side: THREE.BackSide,
  uniforms: shared,
  vertexShader: `${declarations}
    in vec3 push;
    void main() {
      vec4 view = modelViewMatrix * vec4(position, 1.0);
      float metresPerPixel1080 = 2.0 * abs(view.z) / (projectionMatrix[1][1] * 1080.0);
      view.xyz += mat3(modelViewMatrix) * push * 2.0 * metresPerPixel1080 * float(${style.line.setWeightPx1080});
      gl_Position = projectionMatrix * view;
    }`,
  fragmentShader: `${declarations}
    void main() {
      gl_FragColor = vec4(${glsl(colour(style.line.color).convertLinearToSRGB())}, 1.0);
      ${post}
    }`,
});

const solid = Object.assign(new THREE.Mesh(geometry, toon), { castShadow: true, receiveShadow: true });
const hull = Object.assign(new THREE.Mesh(geometry, ink), { renderOrder: 1 });
toon.shadowSide = THREE.FrontSide;

geometry.computeBoundingSphere();
const { center, radius } = /** @type {THREE.Sphere} */ (geometry.boundingSphere);
const sun = new THREE.DirectionalLight();
sun.position.copy(center).addScaledVector(vec(lighting.key.direction).normalize(), -radius);
sun.target.position.copy(center);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
Object.assign(sun.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0, far: 2 * radius });
const scene = new THREE.Scene().add(solid, hull, sun, sun.target);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(width, height);
renderer.shadowMap.enabled = true;
renderer.shadowMap.autoUpdate = false;
renderer.shadowMap.needsUpdate = true;
const gl = renderer.getContext();
const camera = new THREE.PerspectiveCamera(50, width / height, 0.1, 100);
camera.filmGauge = 36;

/** @param {number} frame */
function draw(frame) {
  camera.position.fromArray(sample(keys.positionM, frame));
  camera.lookAt(new THREE.Vector3().fromArray(sample(keys.lookAtM, frame)));
  camera.setFocalLength(sample(keys.lensMm, frame)[0]);
  shared.seed.value = timeline.seed * 7919 + frame;
  renderer.render(scene, camera);
}

const pixels = new Uint8Array(width * height * 4);

/** A frame is encoded while the next one is drawn. @param {number} frames */
async function upload(frames) {
  let previous;
  for (let frame = 0; frame < frames; frame++) {
    draw(frame);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const sent = fetch(`/frame/${frame}`, { method: 'POST', body: new Blob([pixels]) });
    await previous;
    previous = sent;
  }
  await previous;
}

const names = gl.getExtension('WEBGL_debug_renderer_info');
globalThis.bench = { upload, adapter: names ? gl.getParameter(names.UNMASKED_RENDERER_WEBGL) : '' };
