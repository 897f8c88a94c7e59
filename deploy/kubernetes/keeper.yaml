# The keeper, enrolled under the name 'default'. See docs/reference/platforms.md.
apiVersion: v1
kind: Namespace
metadata:
  name: authcsher-keeper
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
# Give it the role with deploy/iam/keeper.json.
apiVersion: v1
kind: ServiceAccount
metadata: {name: keeper, namespace: authcsher-keeper}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Service
metadata: {name: keeper, namespace: authcsher-keeper}
spec:
  selector: {app.kubernetes.io/name: authcsher-keeper}
  ports:
    - {name: https, port: 8470, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: keeper, namespace: authcsher-keeper}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: authcsher-keeper}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: keeper, namespace: authcsher-keeper}
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: authcsher-keeper}
  template:
    metadata:
      labels: {app.kubernetes.io/name: authcsher-keeper}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/scheme: https
        prometheus.io/port: "8470"
        prometheus.io/path: /actuator/prometheus
    spec:
      serviceAccountName: keeper
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/arch: amd64}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: authcsher-keeper}
      terminationGracePeriodSeconds: 75 # more than the pause and the shutdown phase together
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: keeper
          image: authcsher-service
          args:
            - keeper
            - --authcsher.home=/etc/authcsher/home
            - --authcsher.trust=trust.pem
            - --server.address=0.0.0.0
            - --server.ssl.certificate=/etc/authcsher/tls/tls.crt
            - --server.ssl.certificate-private-key=/etc/authcsher/tls/tls.key
            - --spring.lifecycle.timeout-per-shutdown-phase=60s
          env:
            - name: JDK_JAVA_OPTIONS
              value: -Xmx3g -Dauthcsher.native.maxBytes=4294967296 -XX:ActiveProcessorCount=4
          ports:
            - {name: https, containerPort: 8470}
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 8Gi}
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
            items:
              - {key: authcsher.properties, path: authcsher.properties}
              - {key: identity, path: keepers/default/identity}
              - {key: trust.pem, path: trust.pem}
        - name: tls
          secret: {secretName: tls, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
