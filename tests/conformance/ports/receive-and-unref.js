// Messages can be taken at once, and an unreferenced port lets the process end
const { MessageChannel, MessagePort, receiveMessageOnPort } = require('worker_threads');
const { port1, port2 } = new MessageChannel();
port1.postMessage(new Map([[1, 2]]));
console.log(receiveMessageOnPort(port2), receiveMessageOnPort(port2), port1 instanceof MessagePort);
try {
  port1.postMessage(() => {});
} catch (error) {
  console.log(error.name);
}
port2.on('message', (text) => console.log(text));
console.log(port1.hasRef(), port2.hasRef());
port2.unref();
port1.postMessage('never seen');
