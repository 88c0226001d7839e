// Closing a port in its listener, with messages still queued
const { port1, port2 } = new MessageChannel();
port2.on('message', (count) => {
  console.log('message', count);
  port2.close(() => console.log('closed'));
  port2.postMessage('lost');
});
port1.on('message', (text) => console.log(text)).on('close', () => console.log('peer closed', port1.hasRef()));
port1.postMessage(1);
port1.postMessage(2);
