'use strict';

const { Dispatcher } = require('../src/dispatcher');

const START = 1700000000000;

/** A dispatcher with one queued delivery; the last response repeats for ever. */
function setup(responses, options = {}) {
  const clock = { ms: START };
  const sent = [];
  const transport = async (request) => {
    const next = responses[Math.min(sent.length, responses.length - 1)];
    sent.push(request);
    if (next instanceof Error) throw next;
    return { headers: {}, ...next };
  };
  const dispatcher = new Dispatcher({ transport, now: () => clock.ms, ...options });
  dispatcher.register('shop', 'https://shop.example/hooks', 'shh');
  const delivery = dispatcher.enqueue('shop', { type: 'order.paid' });
  return { dispatcher, delivery, clock, sent };
}

module.exports = { START, setup };
