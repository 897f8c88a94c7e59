# The key authority. Its replicas share a state in S3, so its home is only the settings. See docs/reference/platforms.md.
apiVersion: v1
kind: Namespace
metadata:
  name: authcsher-authority
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
# Give it the role with deploy/iam/authority.json.
apiVersion: v1
kind: ServiceAccount
metadata: {name: authority, namespace: authcsher-authority}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Service
metadata: {name: authority, namespace: authcsher-authority}
spec:
  selector: {app.kubernetes.io/name: authcsher-authority}
  ports:
    - {name: https, port: 8471, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: authority, namespace: authcsher-authority}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: authcsher-authority}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: authority, namespace: authcsher-authority}
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: authcsher-authority}
  template:
    metadata:
      labels: {app.kubernetes.io/name: authcsher-authority}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/scheme: https
        prometheus.io/port: "8471"
        prometheus.io/path: /actuator/prometheus
    spec:
      serviceAccountName: authority
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/arch: amd64}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: authcsher-authority}
      terminationGracePeriodSeconds: 75 # more than the pause and the shutdown phase together
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: authority
          image: authcsher-service
          args:
            - keys
            - --authcsher.home=/etc/authcsher/home
            - --server.address=0.0.0.0
            - --server.ssl.certificate=/etc/authcsher/tls/tls.crt
            - --server.ssl.certificate-private-key=/etc/authcsher/tls/tls.key
            - --spring.lifecycle.timeout-per-shutdown-phase=60s
          env:
            - name: JDK_JAVA_OPTIONS
              value: -Xmx1536m
          ports:
            - {name: https, containerPort: 8471}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          startupProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/liveness}
            periodSeconds: 3
            failureThreshold: 40
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/liveness}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/readiness}
            timeoutSeconds: 5
          lifecycle:
            preStop: # serves on until the Service has stopped sending it callers
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /etc/authcsher/home, readOnly: true}
            - {name: tls, mountPath: /etc/authcsher/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: home
          secret:
            secretName: home
            defaultMode: 0440
        - name: tls
          secret: {secretName: tls, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
