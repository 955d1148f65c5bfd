import js from '@eslint/js';

// The type checker knows which names are defined.
export default [js.configs.recommended, { rules: { 'no-undef': 'off' } }];
