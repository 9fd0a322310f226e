# kubectl apply -k infra/kubernetes. docs/scaling.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cellwright
resources: [namespace.yaml, cloud.yaml, workers.yaml]
images:
  # Where you pushed the image that infra/container/Dockerfile builds.
  - { name: cellwright, newName: registry.invalid/cellwright, newTag: "0.2.0" }
