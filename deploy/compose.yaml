# Every party on one machine, each with a volume of its own. See docs/reference/platforms.md.
name: authcsher

x-confined: &confined
  platform: linux/amd64
  read_only: true
  tmpfs: ["/tmp:exec,mode=1777"] # the native library is loaded from here
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-patient: &patient
  interval: 5s
  timeout: 5s
  start_period: 2m

# These are for 'docker compose run', so the profile keeps them out of 'up'.
x-command: &command
  <<: *confined
  build: {context: .., dockerfile: deploy/Dockerfile, target: cli}
  profiles: [commands]
  depends_on:
    keeper: {condition: service_healthy}

services:
  # Only this container sees more than one volume. It runs as root, since root owns new volumes.
  bootstrap:
    platform: linux/amd64
    build: {context: .., dockerfile: deploy/Dockerfile, target: cli}
    entrypoint: [bash, /bootstrap, /srv, "10001:10001"]
    user: root
    network_mode: none
    volumes:
      - ./bootstrap:/bootstrap:ro
      - s3:/srv/s3
      - authority:/srv/authority
      - keeper:/srv/keeper
      - producer:/srv/producer
      - consumer:/srv/consumer
      - application:/srv/application

  s3:
    <<: *confined
    build: {context: .., dockerfile: deploy/Dockerfile, target: s3}
    command: [--properties, /srv/s3/lake.properties, --properties, /srv/s3/results.properties]
    volumes: ["s3:/srv/s3"]
    ports: ["127.0.0.1:9000:9000"]
    healthcheck:
      <<: *patient
      test: curl --silent --output /dev/null --cacert /srv/s3/tls.crt https://127.0.0.1:9000
    depends_on:
      bootstrap: {condition: service_completed_successfully}

  authority:
    <<: *confined
    build: {context: .., dockerfile: deploy/Dockerfile, target: service}
    command:
      - keys
      - --server.address=0.0.0.0
      - --server.ssl.certificate=/srv/authority/tls.crt
      - --server.ssl.certificate-private-key=/srv/authority/tls.key
    environment:
      AUTHCSHER_HOME: /srv/authority/home
    volumes: ["authority:/srv/authority"]
    ports: ["127.0.0.1:8471:8471"]
    stop_grace_period: 40s
    healthcheck:
      <<: *patient
      test: curl --silent --fail --cacert /srv/authority/tls.crt https://127.0.0.1:8471/actuator/health/readiness
    depends_on:
      bootstrap: {condition: service_completed_successfully}

  keeper:
    <<: *confined
    build: {context: .., dockerfile: deploy/Dockerfile, target: service}
    command:
      - keeper
      - --server.address=0.0.0.0
      - --server.ssl.certificate=/srv/keeper/tls.crt
      - --server.ssl.certificate-private-key=/srv/keeper/tls.key
    environment:
      AUTHCSHER_HOME: /srv/keeper/home
      AWS_SHARED_CREDENTIALS_FILE: /srv/keeper/credentials
      AWS_EC2_METADATA_DISABLED: "true"
    volumes: ["keeper:/srv/keeper:ro"]
    ports: ["127.0.0.1:8470:8470"]
    stop_grace_period: 40s
    healthcheck:
      <<: *patient
      test: curl --silent --fail --cacert /srv/keeper/tls.crt https://127.0.0.1:8470/actuator/health/readiness
    depends_on:
      s3: {condition: service_healthy}
      authority: {condition: service_healthy}

  # The consumer as a service, with a local Spark. It keeps queries and results in its home.
  query-service:
    <<: *confined
    build: {context: .., dockerfile: deploy/Dockerfile, target: cli}
    command:
      - serve
      - consumer
      - --address=0.0.0.0
      - --certificate=/srv/consumer/tls.crt
      - --private-key=/srv/consumer/tls.key
    init: true # the service restarts Spark's driver, and something must collect ended processes
    environment:
      AUTHCSHER_HOME: /srv/consumer/home
      AWS_SHARED_CREDENTIALS_FILE: /srv/consumer/credentials
      AWS_EC2_METADATA_DISABLED: "true"
    volumes: ["consumer:/srv/consumer"]
    ports: ["127.0.0.1:8473:8473"]
    stop_grace_period: 40s
    healthcheck:
      <<: *patient
      test: curl --silent --fail --cacert /srv/consumer/tls.crt https://127.0.0.1:8473/actuator/health/readiness
    depends_on:
      keeper: {condition: service_healthy}

  administrator:
    <<: *command
    environment:
      AUTHCSHER_HOME: /srv/authority/home
    volumes: ["authority:/srv/authority"]
    depends_on:
      bootstrap: {condition: service_completed_successfully}

  producer:
    <<: *command
    environment:
      AUTHCSHER_HOME: /srv/producer/home
      AWS_SHARED_CREDENTIALS_FILE: /srv/producer/credentials
      AWS_EC2_METADATA_DISABLED: "true"
    volumes: ["producer:/srv/producer"]

  consumer:
    <<: *command
    environment:
      AUTHCSHER_HOME: /srv/consumer/home
      AWS_SHARED_CREDENTIALS_FILE: /srv/consumer/credentials
      AWS_EC2_METADATA_DISABLED: "true"
    volumes: ["consumer:/srv/consumer"]

  application:
    <<: *command
    environment:
      AUTHCSHER_HOME: /srv/application/home
      AWS_SHARED_CREDENTIALS_FILE: /srv/application/credentials
      AWS_EC2_METADATA_DISABLED: "true"
    volumes: ["application:/srv/application"]

volumes:
  s3:
  authority:
  keeper:
  producer:
  consumer:
  application:
