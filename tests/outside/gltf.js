// Gives a glTF or GLB file to Khronos's validator, and prints the problems that it finds.
//
//   node gltf.js FILE
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** @type {{validateBytes: (bytes: Uint8Array) => Promise<{issues: object}>}} */
const validator = createRequire(import.meta.url)('gltf-validator');
console.log(JSON.stringify((await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])))).issues));
