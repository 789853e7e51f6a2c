import { describe, expect, test } from 'vitest';
import { alibaba } from '../../support/alibaba.js';
import { useSandbox } from '../../support/emulator.js';

const RegionId = 'cn-hangzhou';

describe("Alibaba Cloud's supporting products", () => {
  const cloud = useSandbox();
  const { ok, refusal, network } = alibaba(cloud);

  test('a VPC goes only after what is in it, and then reads as empty instead of missing', async () => {
    const ids = await network();
    expect(await ok('vpc.DescribeVpcAttribute', ids)).toMatchObject({
      Status: 'Available',
      VSwitchIds: { VSwitchId: [ids.VSwitchId] },
      UserCidrs: { UserCidr: [] },
    });
    const { LoadBalancerId } = await ok('slb.CreateLoadBalancer', {
      RegionId,
      VSwitchId: ids.VSwitchId,
      DeleteProtection: 'on',
    });
    expect(await refusal('vpc.DeleteVpc', ids)).toBe('400 DependencyViolation.VSwitch');
    expect(await refusal('vpc.DeleteVSwitch', ids)).toBe('400 DependencyViolation');
    expect(await refusal('slb.DeleteLoadBalancer', { LoadBalancerId })).toBe(
      '400 OperationDenied.DeleteProtectionIsOn',
    );
    await ok('slb.SetLoadBalancerDeleteProtection', { LoadBalancerId, DeleteProtection: 'off' });
    await ok('slb.DeleteLoadBalancer', { LoadBalancerId });
    await ok('vpc.DeleteVSwitch', ids);
    expect(await refusal('vpc.DeleteVpc', ids)).toBe('400 DependencyViolation.SecurityGroup');
    await ok('ecs.DeleteSecurityGroup', ids);
    await ok('vpc.DeleteVpc', ids);

    expect((await ok('vpc.DescribeVpcAttribute', ids)).VpcId).toBe('');
    expect((await ok('vpc.DescribeVSwitchAttributes', ids)).VSwitchId).toBe('');
    expect(
      (await ok('ecs.DescribeSecurityGroups', { RegionId, ...ids })).SecurityGroups.SecurityGroup,
    ).toEqual([]);
    expect(await refusal('slb.DescribeLoadBalancerAttribute', { LoadBalancerId })).toBe(
      '404 InvalidLoadBalancerId.NotFound',
    );
    expect(await cloud.resources()).toEqual([]);
  });

  test("a vSwitch must lie in its VPC's blocks and region, apart from the others", async () => {
    const { VpcId } = await network();
    const vSwitch = (CidrBlock: string, ZoneId = 'cn-hangzhou-b') => ({ VpcId, CidrBlock, ZoneId });
    expect(await refusal('vpc.CreateVSwitch', vSwitch('10.0.0.128/25'))).toBe(
      '400 InvalidCidrBlock.Overlapped',
    );
    expect(await refusal('vpc.CreateVSwitch', vSwitch('10.0.1.0/30'))).toBe('400 InvalidCidrBlock.Malformed');
    expect(await refusal('vpc.CreateVSwitch', vSwitch('10.0.1.0/24', 'cn-beijing-b'))).toBe(
      '404 InvalidZoneId.NotFound',
    );
    expect(await refusal('vpc.CreateVSwitch', vSwitch('192.168.1.0/24'))).toBe('400 InvalidParameter');
    await ok('vpc.AssociateVpcCidrBlock', { VpcId, SecondaryCidrBlock: '192.168.0.0/16' });
    await ok('vpc.CreateVSwitch', vSwitch('192.168.1.0/24'));
    expect(
      await refusal('vpc.UnassociateVpcCidrBlock', { VpcId, SecondaryCidrBlock: '192.168.0.0/16' }),
    ).toBe('400 OperationFailed.CidrInUse');
  });

  test('a create that repeats its client token makes nothing more, and a dry run nothing at all', async () => {
    const create = async (ClientToken: string) =>
      (await ok('vpc.CreateVpc', { RegionId, ClientToken })).VpcId;
    expect(new Set([await create('a'), await create('a'), await create('b')]).size).toBe(2);
    expect(await refusal('vpc.CreateVpc', { RegionId, VpcName: 'a'.repeat(129) })).toBe(
      '400 InvalidParameter',
    );
    expect(await refusal('vpc.CreateVpc', { RegionId, DryRun: true })).toBe('400 DryRunOperation');
    expect(await ok('vpc.DescribeVpcs', { RegionId, PageSize: 1, PageNumber: 3 })).toMatchObject({
      TotalCount: 2,
      Vpcs: { Vpc: [] },
    });
    expect((await ok('vpc.DescribeVpcs', { RegionId: 'cn-beijing' })).TotalCount).toBe(0);
  });

  test('tags come in pages of 50, in the order of their numbers, and the last page has no token', async () => {
    const tags = Object.fromEntries(
      Array.from({ length: 20 }, (_, index) => [`Tag.${20 - index}.Key`, `key-${20 - index}`]),
    );
    for (const VpcName of 'abc') await ok('vpc.CreateVpc', { RegionId, VpcName, ...tags });
    const first = await ok('vpc.ListTagResources', { ResourceType: 'VPC' });
    const second = await ok('vpc.ListTagResources', { ResourceType: 'VPC', NextToken: first.NextToken });
    expect(first.TagResources.TagResource.slice(0, 2).map((row: any) => row.TagKey)).toEqual([
      'key-1',
      'key-2',
    ]);
    expect([
      first.TagResources.TagResource.length,
      second.TagResources.TagResource.length,
      second.NextToken,
    ]).toEqual([50, 10, undefined]);
    expect(await refusal('vpc.ListTagResources', { ResourceType: 'VPC', NextToken: 'x' })).toBe(
      '400 InvalidParameter',
    );
  });

  test('regions and zones have the names and the offers that the provider looks for', async () => {
    expect(
      (await ok('ecs.DescribeRegions', { RegionId: 'cn-north-2-gov-1' })).Regions.Region.at(-1).RegionId,
    ).toBe('cn-north-2-gov-1');
    expect((await ok('ecs.DescribeZones', { RegionId: 'eu-central-1' })).Zones.Zone[0]).toMatchObject({
      ZoneId: 'eu-central-1a',
      AvailableResourceCreation: { ResourceTypes: expect.arrayContaining(['VSwitch']) },
    });
    expect(
      (await ok('ecs.DescribeAvailableResource', { RegionId, DestinationResource: 'Zone' })).AvailableZones
        .AvailableZone.length,
    ).toBeGreaterThan(3);
  });

  test('the location service and an assumed role both lead back to the sandbox', async () => {
    const { Endpoints } = await ok('location.DescribeEndpoints', { Id: RegionId, ServiceCode: 'nas' });
    expect(Endpoints.Endpoint).toMatchObject([{ Type: 'openAPI', Endpoint: new URL(cloud.url).host }]);
    const { Credentials } = await ok('sts.AssumeRole', {
      RoleArn: 'acs:ram::1:role/deploy',
      RoleSessionName: 'ci',
    });
    expect(Credentials.AccessKeyId).toBe(cloud.token);
    expect(JSON.stringify(await cloud.requests())).not.toContain(Credentials.SecurityToken);
  });
});
