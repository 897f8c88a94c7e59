# The pod template for both driver and executors of the consumer 'spark'. See docs/reference/platforms.md.
apiVersion: v1
kind: Pod
spec:
  nodeSelector: {kubernetes.io/arch: amd64}
  securityContext:
    fsGroup: 185 # the group of Spark's images
  containers:
    - name: spark
      volumeMounts:
        - {name: authcsher-home, mountPath: /etc/authcsher/home, readOnly: true}
        - {name: authcsher-token, mountPath: /var/run/authcsher, readOnly: true}
  volumes:
    - name: authcsher-home
      secret:
        secretName: authcsher-home
        defaultMode: 0440
        items:
          - {key: authcsher.properties, path: authcsher.properties}
          - {key: identity, path: consumers/spark/identity}
          - {key: trust.pem, path: trust.pem}
    # Read only if the setting keeper.token.file names it.
    - name: authcsher-token
      projected:
        sources:
          - serviceAccountToken: {path: token, audience: authcsher-keeper, expirationSeconds: 3600}
