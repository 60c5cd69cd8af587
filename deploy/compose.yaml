# A scheduler and its workers, with their store and their shared frontier. No port is published.
#
#   export MONGO_PASSWORD=$(openssl rand -hex 24) VALKEY_PASSWORD=$(openssl rand -hex 24)
#   START_URL=https://shop.example/ docker compose -f deploy/compose.yaml up -d --scale worker=4
name: logicaldoc

x-harvester: &harvester
  image: logicaldoc
  environment:
    MONGO_URI: mongodb://logicaldoc:${MONGO_PASSWORD:?set MONGO_PASSWORD}@mongo:27017/?authSource=admin
    REDIS_URL: redis://:${VALKEY_PASSWORD:?set VALKEY_PASSWORD}@valkey:6379/0
    START_URL: ${START_URL:-}
  volumes:
    - ./sites.toml:/etc/logicaldoc/sites.toml:ro
  networks: [stores, internet]
  depends_on:
    mongo: { condition: service_healthy }
    valkey: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 2m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  scheduler:
    <<: *harvester
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [run, /etc/logicaldoc/sites.toml, --forever]

  worker:
    <<: *harvester
    # The image is the one that was built for the scheduler.
    pull_policy: never
    command: [run, /etc/logicaldoc/sites.toml, --forever, --join]
    deploy:
      replicas: 2

  mongo:
    image: mongo:8.0
    environment:
      MONGO_INITDB_ROOT_USERNAME: logicaldoc
      MONGO_INITDB_ROOT_PASSWORD: ${MONGO_PASSWORD:?set MONGO_PASSWORD}
    volumes:
      - mongo:/data/db
    networks: [stores]
    healthcheck:
      # By name, since the server that sets up the user listens on loopback alone.
      test: [CMD, mongosh, --quiet, --host, mongo, --eval, "db.adminCommand('ping')"]
      interval: 10s
      timeout: 10s
      retries: 6
      start_period: 30s
    restart: unless-stopped

  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --requirepass, "${VALKEY_PASSWORD:?set VALKEY_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?set VALKEY_PASSWORD}
    volumes:
      - valkey:/data
    networks: [stores]
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 10s
      timeout: 5s
      retries: 6
    restart: unless-stopped

networks:
  stores:
    internal: true
  internet: {}

volumes:
  mongo: {}
  valkey: {}
