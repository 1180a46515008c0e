# A school on one machine. Copy env.example to .env, fill it in, and in this folder run:
#   docker compose up --build -d
#   docker compose logs web-1        # has the link that makes the first teacher
name: camit

x-camit: &camit
  image: camit
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    CAMIT_URL: ${CAMIT_URL:?copy env.example to .env and fill it in}
    CAMIT_SECRET_KEY: ${CAMIT_SECRET_KEY:?copy env.example to .env and fill it in}
    CAMIT_TIME_ZONE: ${CAMIT_TIME_ZONE:-UTC}
    CAMIT_LIVE_PLACES: ${CAMIT_LIVE_PLACES:-4}
    CAMIT_DATABASE_URL: postgres://camit:${SERVICES_PASSWORD}@postgres:5432/camit
    CAMIT_REDIS_URL: redis://:${SERVICES_PASSWORD}@redis:6379/0
    CAMIT_MEDIA_DIR: /srv/media
    CAMIT_PROXIES: 172.28.0.2
  volumes:
    - media:/srv/media
    # Compiled kernels and the landmark models, which can be made or fetched again.
    - data:/data
  depends_on:
    migrate: { condition: service_completed_successfully }

x-web: &web
  <<: *camit
  command: [camit, web, --host, 0.0.0.0]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
    interval: 30s
    start_period: 60s

services:
  migrate:
    <<: *camit
    build: { context: .., dockerfile: docker/Dockerfile }
    command: [camit, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  web-1: *web
  web-2: *web

  worker:
    <<: *camit
    command: [camit, worker]
    # Live takes come first.
    cpu_shares: 256
    deploy: { replicas: 2 }

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: camit
      POSTGRES_PASSWORD: ${SERVICES_PASSWORD:?copy env.example to .env and fill it in}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, camit]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that the database cannot send again.
    command: [redis-server, --save, "", --requirepass, "${SERVICES_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${SERVICES_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      CAMIT_URL: ${CAMIT_URL}
      CAMIT_TLS: ${CAMIT_TLS:-internal}
      CAMIT_WEBS: web-1:8000 web-2:8000
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default: { ipv4_address: 172.28.0.2 }
    depends_on: [web-1, web-2]

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.0.0/24, ip_range: 172.28.0.128/25, gateway: 172.28.0.1 }]

volumes:
  certificates:
  data:
  database:
  media:
