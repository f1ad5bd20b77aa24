# A passive sensor on each node that has a GPU. It needs an image of your own that holds /usr/local/bin/baleen, and on
# each node the files of a Suricata installation and a folder /var/log/baleen that user 65534 can write.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: baleen
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: baleen}
  template:
    metadata:
      labels: {app.kubernetes.io/name: baleen}
    spec:
      hostNetwork: true
      automountServiceAccountToken: false
      nodeSelector: {nvidia.com/gpu.present: "true"}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: baleen
          image: baleen
          command: [/usr/local/bin/baleen]
          args:
            - -c/etc/suricata/suricata.yaml
            - -l/var/log/baleen
            - -ieth0
            - --user=65534
            - --no-rule-cache
            # For Prometheus on another node, give the node's address.
            - --metrics=127.0.0.1:9918
          readinessProbe:
            httpGet: {host: 127.0.0.1, port: 9918, path: /metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 4, memory: 2Gi}
            limits: {nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            # Baleen gives these up once its sockets are open.
            capabilities:
              drop: [ALL]
              add: [NET_RAW, NET_ADMIN, CHOWN, SETUID, SETGID, SETPCAP]
          volumeMounts:
            - {name: configuration, mountPath: /etc/suricata, readOnly: true}
            - {name: rules, mountPath: /var/lib/suricata, readOnly: true}
            - {name: logs, mountPath: /var/log/baleen}
            - {name: commands, mountPath: /var/run/suricata}
      volumes:
        - {name: configuration, hostPath: {path: /etc/suricata, type: Directory}}
        - {name: rules, hostPath: {path: /var/lib/suricata, type: Directory}}
        - {name: logs, hostPath: {path: /var/log/baleen, type: Directory}}
        - {name: commands, emptyDir: {}}
