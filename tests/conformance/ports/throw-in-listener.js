// An exception in a listener, with messages still queued
process.on('uncaughtException', (error) => console.log('caught', error.message));
const { port1, port2 } = new MessageChannel();
port2.on('message', (count) => {
  console.log('message', count);
  if (count === 2) port2.close();
  throw new Error(String(count));
});
port1.postMessage(1);
port1.postMessage(2);
setImmediate(() => console.log('immediate'));
