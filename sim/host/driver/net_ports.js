// MessageChannel. Node's native ports clone and hold the messages, but are never started: the loop says when each
// message is taken out.
'use strict';

const { refuse } = require('./guard.js');
const { bindings, portSymbols } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { NetEvent, NetHandle, NetOp, callersPlace } = require('./net_handles.js');

const binding = bindings.messaging;
const { handle_onclose: onClose, no_message_symbol: NO_MESSAGE } = bindings.symbols;
const { MessagePort, receiveMessageOnPort } = binding;
const { postMessage, close } = MessagePort.prototype;
const { dispatch: DISPATCH, receivingPorts: RECEIVING_PORTS } = portSymbols;
const OTHER_TRANSFER = 'a MessagePort that is transferred other than in the transfer list of postMessage';

/** @type {WeakMap<object, Port>} */
const ports = new WeakMap();
/** @type {any[] | undefined} The native ports that the message being read has brought. */
let arrived;

/** @param {object} native */
const portOf = (native) => ports.get(native) ?? refuse(OTHER_TRANSFER);

class Port {
  /** @type {any} Missing while the port is in transit. */
  native;
  isReferenced = false;
  handle = new NetHandle('MESSAGEPORT', callersPlace(), (kind) => {
    this.handle.context.runInAsyncScope(kind === NetEvent.Message ? this.deliver : this.emitClose, this);
  });

  /**
   * Each queue has, for each message on its way, the ports that travel in it.
   * @param {Port[][]} inbox
   * @param {Port[][]} outbox
   */
  constructor(inbox, outbox) {
    this.inbox = inbox;
    this.outbox = outbox;
  }

  /** @param {object} native */
  attach(native) {
    this.native = native;
    ports.set(native, this);
  }

  /** @param {any[]} args */
  post(args) {
    const options = args[1];
    const list = options?.[Symbol.iterator] ? options : options?.transfer;
    const transfers = list?.[Symbol.iterator] ? [...list] : undefined;
    const result = postMessage.apply(this.native, transfers === undefined ? args : [args[0], transfers]);
    const travellers = (transfers ?? []).filter((it) => it instanceof MessagePort).map((it) => portOf(it).leave());
    if (this.handle.isClosing) return result;
    this.outbox.push(travellers);
    this.handle.locate('postMessage');
    this.handle.tell(NetOp.Post);
    return result;
  }

  /** Gives the port that takes over from this one. */
  leave() {
    const successor = new Port(this.inbox, this.outbox);
    this.handle.isClosing = true;
    this.handle.tell(NetOp.TransferPort, successor.handle.id);
    return successor;
  }

  /** Takes out the message that the loop has counted. */
  receive() {
    const travellers = this.inbox.shift() ?? [];
    const natives = (arrived = /** @type {object[]} */ ([]));
    try {
      const message = receiveMessageOnPort(this.native);
      if (natives.length !== travellers.length) refuse(OTHER_TRANSFER, this.handle.origin);
      travellers.forEach((port, index) => {
        port.attach(natives[index]);
        port.handle.tell(NetOp.AdoptPort);
      });
      return { message, natives };
    } finally {
      arrived = undefined;
    }
  }

  deliver() {
    const { native } = this;
    let received;
    try {
      received = this.receive();
    } catch (error) {
      return native[DISPATCH](error, 'messageerror');
    }
    native[RECEIVING_PORTS] = received.natives;
    native[DISPATCH](received.message, 'message');
    native[RECEIVING_PORTS] = undefined;
  }

  emitClose() {
    close.call(this.native);
    this.native[onClose]();
  }

  /** @param {boolean} isReferenced */
  reference(isReferenced) {
    if (isReferenced !== this.isReferenced) this.handle.tell(NetOp.Reference, +isReferenced);
    this.isReferenced = isReferenced;
  }
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const METHODS = {
  postMessage(...args) {
    return portOf(this).post(args);
  },
  start() {
    const { handle } = portOf(this);
    handle.locate('message');
    handle.tell(NetOp.StartReading);
  },
  close() {
    const handle = ports.get(this)?.handle;
    close.call(this);
    if (handle !== undefined && !handle.isClosing) handle.close();
  },
  ref() {
    portOf(this).reference(true);
  },
  /** Node's library calls this on each port that is made. */
  unref() {
    if (ports.has(this)) portOf(this).reference(false);
    else arrived?.push(this);
  },
  hasRef() {
    const port = ports.get(this);
    return port?.handle.isKnown ? port.isReferenced : undefined;
  },
};

/** @param {{port1: object, port2: object}} channel */
function open(channel) {
  const first = new Port([], []);
  const second = new Port(first.outbox, first.inbox);
  first.attach(channel.port1);
  second.attach(channel.port2);
  first.handle.locate('MessageChannel');
  first.handle.tell(NetOp.OpenChannel, second.handle.id);
  return channel;
}

/** @param {any} native */
function takeMessage(native) {
  if (!(native instanceof MessagePort)) return receiveMessageOnPort(native);
  const port = portOf(native);
  const hasMessage = !port.handle.isClosing && port.handle.ask(NetOp.TakeMessage).value === 1;
  return hasMessage ? port.receive().message : NO_MESSAGE;
}

function install() {
  for (const [name, value] of Object.entries(METHODS)) {
    Object.defineProperty(MessagePort.prototype, name, { value, configurable: true, enumerable: true, writable: true });
  }
  const MessageChannel = new Proxy(binding.MessageChannel, {
    construct: (...args) => open(Reflect.construct(...args)),
  });
  binding.MessageChannel = MessageChannel.prototype.constructor = MessageChannel;
  replace(binding, 'receiveMessageOnPort', () => takeMessage);
  replace(binding, 'stopMessagePort', () => (native) => portOf(native).handle.tell(NetOp.StopReading));
}

module.exports = { install };
