// What a platform team gives its developers: one construct that knows the company's chart.
import { ArgoApplication, Source } from 'cdktf-argocd';
import { Construct } from 'constructs';

const BASE_VALUES = {
  image: { pullPolicy: 'IfNotPresent' },
  resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
};

export interface ServiceProps {
  /** The tag of the image that is named after the service. */
  readonly tag: string;
  /** Helm values that win over the team's. */
  readonly values?: Record<string, any>;
}

export class Service extends Construct {
  public readonly application: ArgoApplication;

  constructor(scope: Construct, id: string, props: ServiceProps) {
    super(scope, id);
    this.application = new ArgoApplication(this, 'App', {
      name: id,
      source: Source.helm({
        repoUrl: 'https://charts.example.com',
        chart: 'service',
        targetRevision: '3.2.0',
        valueLayers: [BASE_VALUES, { image: { repository: `registry.example.com/${id}`, tag: props.tag } }],
        values: props.values,
      }),
      destination: { namespace: id },
    });
  }

  public expose(host: string): void {
    this.application.addHelmValues({ ingress: { enabled: true, host } });
  }
}
