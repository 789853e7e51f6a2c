/** The code under test: sends a tenth of the traffic to a new image, and all of it back if that does not go well. */
export async function canary(client, name, image, isHealthy) {
  const [service] = await client.getService({ name });
  const stable = {
    type: 'TRAFFIC_TARGET_ALLOCATION_TYPE_REVISION',
    revision: service.trafficStatuses[0].revision,
  };
  const latest = { type: 'TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST' };
  const update = async (fields) => {
    const [operation] = await client.updateService({
      service: { name, ...fields },
      updateMask: { paths: Object.keys(fields) },
    });
    await operation.promise();
  };

  const { template } = service;
  try {
    await update({
      template: { ...template, containers: [{ ...template.containers[0], image }] },
      traffic: [
        { ...stable, percent: 90 },
        { ...latest, percent: 10 },
      ],
    });
    if (!(await isHealthy())) throw new Error('The canary is unhealthy.');
    await update({ traffic: [{ ...latest, percent: 100 }] });
    return 'promoted';
  } catch {
    // The template goes back too: a service whose newest revision failed stays not ready.
    await update({ template, traffic: [{ ...stable, percent: 100 }] });
    return 'rolled back';
  }
}
