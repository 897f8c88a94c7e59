# The query service of the consumer 'spark', with a local Spark. See docs/reference/platforms.md.
apiVersion: v1
kind: Namespace
metadata:
  name: authcsher-consumer
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
# Give it the role with deploy/iam/consumer.json.
apiVersion: v1
kind: ServiceAccount
metadata: {name: consumer, namespace: authcsher-consumer}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Service
metadata: {name: consumer, namespace: authcsher-consumer}
spec:
  selector: {app.kubernetes.io/name: authcsher-consumer}
  ports:
    - {name: https, port: 8473, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: consumer, namespace: authcsher-consumer}
spec:
  # Only one may work on its queries. Clients wait for the next, and no charged result is lost.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: authcsher-consumer}
  template:
    metadata:
      labels: {app.kubernetes.io/name: authcsher-consumer}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/scheme: https
        prometheus.io/port: "8473"
        prometheus.io/path: /actuator/prometheus
    spec:
      serviceAccountName: consumer
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/arch: amd64}
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: consumer
          image: authcsher-cli
          args:
            - serve
            - consumer
            - --home=/etc/authcsher/home
            - --set=trust=/etc/authcsher/home/trust.pem
            - --results=s3://example-results/queries
            - --address=0.0.0.0
            - --certificate=/etc/authcsher/tls/tls.crt
            - --private-key=/etc/authcsher/tls/tls.key
          env:
            # These limits hold for each of its Java processes. Only Spark's driver comes near them.
            - name: JDK_JAVA_OPTIONS
              value: -Xmx6g -Dauthcsher.native.maxBytes=4294967296 -XX:ActiveProcessorCount=4
          ports:
            - {name: https, containerPort: 8473}
          resources:
            requests: {cpu: "4", memory: 12Gi}
            limits: {memory: 12Gi}
          startupProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/liveness}
            periodSeconds: 3
            failureThreshold: 60
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/liveness}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/readiness}
            timeoutSeconds: 5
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
              - {key: identity, path: consumers/spark/identity}
              - {key: trust.pem, path: trust.pem}
        - name: tls
          secret: {secretName: tls, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
