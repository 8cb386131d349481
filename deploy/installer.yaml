# Installs maisbx on each node that has the label. Containerfile makes the image.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: maisbx-installer
  namespace: kube-system
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: maisbx-installer
  template:
    metadata:
      labels: *labels
    spec:
      nodeSelector:
        maisbx.dev/runtime: "true"
      tolerations:
        - operator: Exists
      automountServiceAccountToken: false
      hostPID: true
      initContainers:
        - name: install
          image: &image localhost/maisbx-installer:latest
          imagePullPolicy: IfNotPresent
          command: [/install-node]
          securityContext:
            privileged: true
          volumeMounts:
            - name: local
              mountPath: /node/usr/local
      # A DaemonSet's pod may not end. It is ready once the node is.
      containers:
        - name: idle
          image: *image
          imagePullPolicy: IfNotPresent
          command: [sleep, "2147483647"]
          securityContext:
            runAsUser: 65534
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
      volumes:
        - name: local
          hostPath:
            path: /usr/local
            type: Directory
