# Needs the RabbitMQ Cluster and Messaging Topology operators, and the Secret `xgen`: see docs/operating.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: xgen
resources:
  - rabbitmq.yaml
  - topology.yaml
  - migrate.yaml
  - web.yaml
  - worker.yaml
  - beat.yaml
images:
  - name: xgen
    newName: registry.example.com/xgen
    newTag: 0.1.0
configMapGenerator:
  - name: xgen
    literals:
      - XGEN_PUBLIC_URL=https://xgen.example.com
      - XGEN_S3_BUCKET=xgen
      - XGEN_QUEUES_PREDECLARED=true
patches:
  - {path: pod.yaml, target: {kind: Deployment}}
  - {path: pod.yaml, target: {kind: Job}}
