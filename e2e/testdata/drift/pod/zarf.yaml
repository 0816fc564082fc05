kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: NOTE, default: first}
  - {name: TAG, default: "1"}
components:
  - name: pod
    required: true
    images: [registry.test/apps/pod:1, registry.test/apps/pod:2]
    manifests:
      - {name: pod, namespace: PKG, files: [pod.yaml], noWait: false, serverSideApply: auto}
    healthChecks:
      - {apiVersion: v1, kind: Pod, namespace: PKG, name: web}
