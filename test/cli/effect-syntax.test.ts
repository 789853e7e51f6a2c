import { expect, test } from 'vitest';
import { effectSyntax, parseEffect, parseWholeEffect } from '../../src/cli/effect-syntax.js';

test.for<[string, object]>([
  ['error:503', { type: 'error', httpStatus: 503 }],
  ['delay:2s', { type: 'delay', ms: 2000 }],
  ['delay:250', { type: 'delay', ms: 250 }],
  ['lost-response', { type: 'lost-response' }],
  ['throttle:0', { type: 'throttle', perMinute: 0 }],
  ['stale-read:1m', { type: 'stale-read', seconds: 60 }],
  ['fail:image-not-found', { type: 'fail', reason: 'image-not-found' }],
  ['fail', { type: 'fail' }],
  ['stall', { type: 'stall' }],
  ['stall:2', { type: 'stall', polls: 2 }],
])('%s', ([text, effect]) => {
  expect(parseWholeEffect(text)).toEqual(effect);
  expect(parseEffect(effectSyntax(parseEffect(text)))).toEqual(effect);
});

test.for([
  ['lost_response', 'Did you mean "lost-response"?'],
  ['503', 'Did you mean "error:503"?'],
  ['outage', 'There is no effect "outage". There are: error,'],
  ['constructor', 'There is no effect "constructor"'],
  ['error', 'Write error:VALUE, where the value is an HTTP status such as 503.'],
  ['delay', 'Write delay:VALUE'],
  ['error:five', 'error takes an HTTP status'],
  ['hang:5', 'hang takes no value'],
])('%s is refused', ([text, message]) => {
  expect(() => parseWholeEffect(text!)).toThrow(message);
});
