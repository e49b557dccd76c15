# Three replicas behind nginx, on one PostgreSQL:
#   export POSTGRES_PASSWORD=$(openssl rand -hex 32) RTS_ADMIN_TOKEN=$(openssl rand -hex 32)
#   docker compose --file deploy/compose.yaml up --build
# Keep that password: the database takes it only at its first start.
name: realtime-statistic

services:
  postgres:
    image: postgres:18
    command: postgres -c shared_buffers=512MB -c max_wal_size=4GB
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random text}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 2s
      retries: 60
    restart: unless-stopped

  replica:
    build: ..
    environment:
      RTS_STORAGE: postgres://postgres@postgres/postgres
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random text}
      RTS_ADMIN_TOKEN: ${RTS_ADMIN_TOKEN:?set it to a long random text}
      # Each is passed on from your shell, if it is set there.
      RTS_TOKENS:
      RTS_OPERATOR_TOKEN:
      RTS_WRITE_TOKEN:
      RTS_READ_TOKEN:
    depends_on:
      postgres: { condition: service_healthy }
    deploy:
      replicas: 3
    restart: unless-stopped

  balancer:
    image: nginx:stable-alpine
    # On loopback, because it has no TLS.
    ports: ["127.0.0.1:8080:8080"]
    configs:
      - source: balancer
        target: /etc/nginx/conf.d/default.conf
    depends_on:
      replica: { condition: service_healthy }
    restart: unless-stopped

configs:
  balancer:
    content: |
      resolver 127.0.0.11 valid=5s;
      upstream replicas { zone replicas 64k; server replica:8080 resolve; keepalive 64; }
      server {
        listen 8080;
        client_max_body_size 8m;
        location / {
          proxy_pass http://replicas;
          proxy_http_version 1.1;
          proxy_set_header Connection "";
        }
      }

volumes:
  database:
