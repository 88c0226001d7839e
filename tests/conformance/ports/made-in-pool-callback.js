// A port made in a pool callback waits for the next poll
require('fs').stat('.', () => {
  const { port1, port2 } = new MessageChannel();
  port2.once('message', () => console.log('message'));
  port1.postMessage(0);
  setImmediate(() => console.log('immediate'));
});
