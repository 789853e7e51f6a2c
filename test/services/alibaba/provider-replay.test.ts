import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { alibaba } from '../../support/alibaba.js';
import { useSandbox } from '../../support/emulator.js';

/** One call of the real provider, as `test/clients/alibaba-terraform.test.ts` recorded it. */
interface Recorded {
  action: string;
  params: Record<string, string>;
  status: number;
  /** The ids that its answer gave, and that later calls use. */
  ids?: Record<string, string | number>;
}

/** What the provider takes from each answer without looking first. A missing one crashes it, or never ends a wait. */
const NEEDS: Record<string, object> = {
  'sae.DescribeChangeOrder': { Data: { Status: 2 } },
  'sae.DescribeApplicationStatus': {
    Data: { LastChangeOrderStatus: 'SUCCESS', CurrentStatus: expect.stringMatching(/^(RUNNING|STOPPED)$/) },
  },
  'sae.ListTagResources': { Data: { TagResources: expect.any(Array) } },
  'sae.DescribeApplicationSlbs': { Data: { Internet: expect.any(Array), Intranet: expect.any(Array) } },
  'sae.ListApplications': {
    Data: { Applications: expect.arrayContaining([expect.objectContaining({ Tags: expect.any(Array) })]) },
  },
  'asm.DescribeServiceMeshDetail': {
    ServiceMesh: { ServiceMeshInfo: { State: 'running' }, Clusters: expect.any(Array) },
  },
  'asm.DescribeKialiConfiguration': { Enabled: expect.any(Boolean) },
  'asm.DescribeServiceMeshKubeconfig': { Kubeconfig: expect.stringMatching(/^apiVersion: v1\n/) },
  'asm.DescribeUserPermissions': { Permissions: [{ IsRamRole: false }] },
  'vpc.DescribeRouteTableList': { RouterTableList: { RouterTableListType: [{ RouteTableType: 'System' }] } },
  'vpc.DescribeVSwitches': { VSwitches: { VSwitch: [{ RouteTable: { RouteTableId: expect.any(String) } }] } },
  'slb.DescribeLoadBalancerAttribute': { LoadBalancerStatus: 'active', InternetChargeType: 'paybytraffic' },
  'ecs.DescribeSecurityGroupAttribute': { InnerAccessPolicy: expect.stringMatching(/^(Accept|Drop)$/) },
};

/** The parameters of an application that are not read back, or not as the text that was sent. */
const NOT_ECHOED =
  /^(AutoConfig|Deploy|ChangeOrderDesc|AutoEnableApplicationScalingRule|ConfigMapMountDesc|OssMountDescs|PvtzDiscoverySvc)$/;

describe("the alicloud provider's recorded calls", () => {
  const cloud = useSandbox();
  const client = alibaba(cloud);

  /** Replays a cycle of apply, change and destroy, and returns each call with its answer. */
  async function replay(name: string) {
    const recorded: Recorded[] = JSON.parse(
      readFileSync(new URL(`../../fixtures/alicloud/${name}.json`, import.meta.url), 'utf8'),
    );
    const ids = new Map<string, string>();
    const calls = [];
    for (const call of recorded) {
      const params = JSON.parse(
        JSON.stringify(call.params).replace(/[\w-]{7,}/g, (word) => ids.get(word) ?? word),
      );
      const { status, body } = await client.call(call.action, params);
      expect(status, `${call.action}: ${JSON.stringify(body)}`).toBe(call.status);
      expect(JSON.stringify(body), call.action).not.toMatch(/":null|"NextToken":""/);
      if (status === 200) expect(body, call.action).toMatchObject(NEEDS[call.action] ?? {});
      for (const [key, id] of Object.entries(call.ids ?? {}))
        ids.set(String(id), String((body.Data ?? body)[key]));
      calls.push({ action: call.action, params, status, body });
    }
    expect(await cloud.resources()).toEqual([]);
    const last = (action: string, holding = '') =>
      calls.findLast(
        (call) =>
          call.action === action && call.status === 200 && JSON.stringify(call.body).includes(holding),
      )!.body;
    return { calls, last };
  }

  test('sae-app reads back every setting that it sent', async () => {
    const { calls, last } = await replay('sae-app');
    const sent = new Map<string, Record<string, string>>();
    for (const { action, params, status, body } of calls) {
      const id = params.AppId ?? body.Data?.AppId;
      if (/\.(Create|Deploy|Update)Application(Description)?$/.test(action))
        sent.set(id, { ...sent.get(id), ...params });
      if (action !== 'sae.DescribeApplicationConfig' || status !== 200) continue;
      const echoed = Object.entries(sent.get(id)!).filter(([name]) => !NOT_ECHOED.test(name));
      expect(echoed.map(([name]) => [name, String(body.Data[name] ?? '')])).toEqual(echoed);
    }
    expect(sent.size).toBe(3);
    expect(last('sae.DescribeApplicationConfig', '"AppName":"orders"').Data).toMatchObject({
      ConfigMapMountDesc: [
        { ConfigMapId: expect.any(Number), Key: 'log.level', MountPath: '/etc/orders/setting' },
      ],
      OssMountDescs: [
        { bucketName: 'shop-invoices', bucketPath: 'step2/', mountPath: '/mnt/invoices', readOnly: false },
      ],
      PvtzDiscovery: expect.stringContaining('8081'),
    });
    expect(last('sae.DescribeNamespace').Data).toMatchObject({
      NamespaceName: 'shop-renamed',
      EnableMicroRegistration: false,
    });
    expect(last('sae.DescribeConfigMap').Data.Data).toEqual({ currency: 'EUR', 'log.level': 'info' });
  });

  test('sae-resources reads back its second step', async () => {
    const { last } = await replay('sae-resources');
    expect(last('sae.DescribeApplicationSlbs').Data).toMatchObject({
      Internet: [{ Port: 82, Protocol: 'TCP' }],
      Intranet: [{ Port: 92 }],
    });
    expect(last('sae.DescribeIngress').Data).toMatchObject({
      ListenerPort: 8002,
      Rules: [{ Path: '/v2' }],
      DefaultRule: { ContainerPort: 8080 },
    });
    expect(last('sae.DescribeGreyTagRoute').Data).toMatchObject({
      ScRules: [{ items: [{ value: 'u2' }] }],
      DubboRules: [{ items: [{ index: 0 }] }],
    });
    expect(last('sae.DescribeApplicationScalingRules').Data.ApplicationScalingRules).toMatchObject([
      {
        ScaleRuleName: 'busy',
        ScaleRuleEnabled: false,
        Metric: { MaxReplicas: 10 },
        Timer: { Schedules: [{ MaxReplicas: 6 }] },
      },
      {
        ScaleRuleName: 'nights',
        ScaleRuleEnabled: true,
        Timer: { Schedules: [{ AtTime: '22:00', TargetReplicas: 1 }] },
      },
    ]);
    expect(last('vpc.DescribeVpcAttribute', 'edge-2')).toMatchObject({
      DnsHostnameStatus: 'ENABLED',
      Tags: { Tag: { length: 2 } },
    });
    expect(last('slb.DescribeLoadBalancerAttribute', 'inside-2').LoadBalancerSpec).toBe('slb.s2.medium');
  });

  test('asm-mesh reads back its second step', async () => {
    const { last } = await replay('asm-mesh');
    expect(last('asm.DescribeServiceMeshDetail', 'payments-renamed').ServiceMesh).toMatchObject({
      ClusterSpec: 'ultimate',
      Clusters: ['c22222222222222222222222222222222'],
      ServiceMeshInfo: {
        Profile: 'Pro',
        Version: last('asm.DescribeVersions').VersionInfo[1].Versions.at(-1),
      },
      Spec: {
        LoadBalancer: { ApiServerPublicEip: true, PilotPublicEipId: 'eip-madeup0000000000000001' },
        MeshConfig: {
          ...{
            Tracing: false,
            Telemetry: true,
            CustomizedZipkin: true,
            EnableLocalityLB: true,
            OutboundTrafficPolicy: 'ALLOW_ANY',
          },
          AccessLog: { Enabled: true, Project: 'mesh-logs-2' },
          Audit: { Enabled: true, Project: 'mesh-logs-2' },
          ControlPlaneLogInfo: { Enabled: true, Project: 'mesh-logs-2', LogTTL: 60 },
          ExtraConfiguration: {
            AccessLogExtraConf: { GatewayLifecycle: 14, SidecarEnabled: false },
            CRAggregationConfiguration: { Enabled: false },
          },
          OPA: { Enabled: true, LogLevel: 'debug', RequestCPU: '500m', LimitMemory: '1024Mi' },
          Pilot: { Http10Enabled: false, TraceSampling: 12.5 },
          Prometheus: { UseExternal: true, ExternalUrl: 'https://metrics-2.example.com' },
          Proxy: { ClusterDomain: 'payments.local', RequestMemory: '256Mi', LimitCPU: '1500m' },
          SidecarInjector: {
            EnableNamespacesByDefault: true,
            LimitCPU: '3000m',
            InitCNIConfiguration: { ExcludeNamespaces: 'kube-system,batch' },
          },
        },
      },
    });
    expect(last('asm.DescribeKialiConfiguration', 'openid')).toMatchObject({
      Enabled: true,
      RAMOAuthConfig: {},
      ServerConfig: { WebPort: 443 },
    });
    expect(
      last('asm.ListTagResources', 'billing')
        .TagResources.map((tag: any) => tag.TagKey)
        .sort(),
    ).toEqual(['team', 'tier']);
  });

  test('asm-resources reads back its second step', async () => {
    const { last } = await replay('asm-resources');
    expect(last('asm.DescribeExtensionProvider', 'gate').ExtensionProviderArray).toMatchObject([
      { Config: '{"name":"httpextauth-gate","port":8002}' },
    ]);
    expect(last('asm.DescribeUserPermissions').Permissions).toMatchObject([
      { RoleName: 'istio-readonly', RoleType: 'custom' },
    ]);
  });
});
