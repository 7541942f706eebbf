'use strict';

const { DEFAULTS, classify, backoff } = require('./policy');
const { sign } = require('./signature');

class Dispatcher {
  /** `transport(request)` resolves to `{ status, headers }`, with header names in lower case. */
  constructor({ transport, now = Date.now, ...options }) {
    this.transport = transport;
    this.now = now;
    this.options = { ...DEFAULTS, ...options };
    this.endpoints = new Map();
    this.deliveries = [];
  }

  register(id, url, secret) {
    if (!url.startsWith('https://')) throw new Error('endpoints must use https');
    this.endpoints.set(id, { id, url, secret, enabled: true });
  }

  enqueue(endpointId, event) {
    const endpoint = this.endpoints.get(endpointId);
    if (!endpoint) throw new Error(`unknown endpoint ${endpointId}`);
    if (!endpoint.enabled) return null;
    const delivery = {
      id: `dlv_${this.deliveries.length + 1}`,
      endpointId,
      body: JSON.stringify(event),
      state: 'pending',
      attempts: 0,
      lastStatus: null,
      dueAt: this.now(),
    };
    this.deliveries.push(delivery);
    return delivery;
  }

  /** How many deliveries are in each state, for the health endpoint. */
  stats() {
    const counts = { pending: 0, delivered: 0, dead: 0 };
    for (const { state } of this.deliveries) counts[state] += 1;
    return counts;
  }

  deadLetters() {
    return this.deliveries.filter((d) => d.state === 'dead');
  }

  /** Sends everything that is due and returns how many were tried. */
  async tick() {
    const due = this.deliveries.filter((d) => d.state === 'pending' && d.dueAt <= this.now());
    for (const delivery of due) {
      this.settle(delivery, await this.send(delivery));
    }
    return due.length;
  }

  async send(delivery) {
    const endpoint = this.endpoints.get(delivery.endpointId);
    try {
      return await this.transport({
        url: endpoint.url,
        body: delivery.body,
        headers: {
          'content-type': 'application/json',
          'x-delivery-id': delivery.id,
          'x-signature': sign(endpoint.secret, delivery.body, this.now()),
        },
      });
    } catch {
      return { status: 0, headers: {} };
    }
  }

  settle(delivery, response) {
    delivery.attempts += 1;
    delivery.lastStatus = response.status;
    const outcome = classify(response.status);
    if (outcome === 'ok') {
      delivery.state = 'delivered';
      return;
    }
    if (outcome === 'gone') {
      this.endpoints.get(delivery.endpointId).enabled = false;
    }
    if (outcome !== 'retry' || delivery.attempts >= this.options.maxAttempts) {
      delivery.state = 'dead';
      return;
    }
    delivery.dueAt = this.now() + backoff(delivery.attempts, this.options);
  }

  /** Puts a dead letter back in the queue with a fresh attempt budget. */
  replay(deliveryId) {
    const delivery = this.deadLetters().find((d) => d.id === deliveryId);
    if (!delivery) throw new Error(`no dead letter ${deliveryId}`);
    delivery.state = 'pending';
    delivery.attempts = 0;
    delivery.dueAt = this.now();
    return delivery;
  }
}

module.exports = { Dispatcher };
