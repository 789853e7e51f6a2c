import autocannon from 'autocannon';

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function milliseconds(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Measures each in turn, again and again, so that a change in the machine's load hits all alike. Gives the medians. */
export async function interleaved(rounds, measures) {
  const results = measures.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) results[index].push(await measure());
  }
  return results.map(median);
}

/** Requests a second over 16 kept-alive connections. `options` are autocannon's. */
async function throughput(options) {
  const result = await autocannon({ connections: 16, duration: 2, ...options });
  if (result.non2xx > 0 || result.errors > 0) throw new Error(`Requests to ${options.url} failed.`);
  return result.requests.total / result.duration;
}

/** The median throughput of each target, after one round that warms them up. */
export async function throughputs(targets) {
  const measures = targets.map((options) => () => throughput(options));
  await interleaved(1, measures);
  return interleaved(5, measures);
}
