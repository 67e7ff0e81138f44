import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's names, and checks them.
      'no-undef': 'off',
      curly: 'error',
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-eval': 'error',
      // Users' text must stay text.
      'no-restricted-properties': [
        'error',
        { property: 'innerHTML' },
        { property: 'outerHTML' },
        { property: 'insertAdjacentHTML' },
      ],
    },
  },
];
