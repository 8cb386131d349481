apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: maisbx
handler: maisbx
scheduling:
  nodeSelector:
    maisbx.dev/runtime: "true"
