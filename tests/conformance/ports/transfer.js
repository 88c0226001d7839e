// A port and a buffer travel in a message
const outer = new MessageChannel();
const inner = new MessageChannel();
const bytes = new ArrayBuffer(4);
inner.port1.postMessage('early');
inner.port2.on('close', () => console.log('sent port closed'));
outer.port2.onmessage = (event) => {
  console.log(event instanceof MessageEvent, event.ports[0] === event.data.port, event.data.bytes.byteLength);
  event.data.port.on('message', (text) => console.log(text)).on('close', () => console.log('arrived port closed'));
  inner.port1.postMessage('late');
  inner.port1.close();
  outer.port2.close();
  setImmediate(() => console.log('immediate'));
};
outer.port1.postMessage({ port: inner.port2, bytes }, [inner.port2, bytes]);
console.log(bytes.byteLength);
