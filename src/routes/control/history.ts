import type { Query } from '../../services/action.js';
import { badRequest, type Endpoint } from './endpoint.js';

const query = { after: 'Only the entries whose id is above this' };

export const historyEndpoints: Endpoint[] = [
  {
    route: 'GET /requests',
    summary: 'The journal of calls to the cloud APIs, oldest first',
    query,
    handle: ({ sandbox, query }) => ({ requests: sandbox.history.requests(afterId(query)) }),
  },
  {
    route: 'GET /events',
    summary: 'The changes of state, oldest first',
    query,
    handle({ sandbox, query }) {
      sandbox.settled();
      return { events: sandbox.history.events(afterId(query)) };
    },
  },
];

function afterId({ after = '0' }: Query): number {
  if (typeof after !== 'string' || !/^\d+$/.test(after)) throw badRequest('after: expected a whole number');
  return Number(after);
}
