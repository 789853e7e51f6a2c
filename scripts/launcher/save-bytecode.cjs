/** `node save-bytecode.cjs DIST serve --port 0`: serves a few calls, and saves the bytecode of all that they ran. */
const { writeFileSync } = require('node:fs');
const { request } = require('node:http');
const { resolve } = require('node:path');

const SERVICES = '/v2/projects/p/locations/us-central1/services';
const SERVICE = JSON.stringify({ template: { containers: [{ image: 'nginx' }] } });

const call = (url, method, body) =>
  new Promise((done, fail) => {
    request(url, { method, agent: false }, (answer) => answer.resume().on('end', done))
      .on('error', fail)
      .end(body);
  });

process.stdout.write = async (line) => {
  const [url] = /http:\S+/.exec(line);
  await call(`${url}/_dryfleet/health`, 'GET');
  await call(`${url}${SERVICES}?serviceId=web`, 'POST', SERVICE);
  await call(url + SERVICES, 'GET');
  for (const { script, cache } of chunks.values()) writeFileSync(cache, script.createCachedData());
  process.exit();
};

const [dist] = process.argv.splice(2, 1);
const chunks = require(resolve(dist, 'cli.cjs'));
