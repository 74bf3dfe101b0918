# Two replicas behind nginx, on PostgreSQL and Redis. docs/deployment.md says what to set first.
name: matchai

x-replica: &replica
  build: .
  environment:
    MATCHAI_PUBLIC_URL: ${PUBLIC_URL:?Set PUBLIC_URL, such as https://homes.example.com}
    MATCHAI_DATABASE_URL: postgresql://matchai@postgres/matchai
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    MATCHAI_REDIS_URL: redis://redis/0
    MATCHAI_TRUSTED_PROXIES: 172.28.66.0/24
    MATCHAI_WORKERS: "2"
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  restart: unless-stopped
  stop_grace_period: 30s

services:
  replica-1:
    <<: *replica
    volumes: ["replica-1:/data"]
    networks:
      default: { ipv4_address: 172.28.66.11 }

  replica-2:
    <<: *replica
    volumes: ["replica-2:/data"]
    networks:
      default: { ipv4_address: 172.28.66.12 }

  nginx:
    image: nginx:1.28
    ports: ["443:443"]
    configs:
      - { source: upstream, target: /etc/nginx/conf.d/upstream.conf }
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ${CERTIFICATES:?Set CERTIFICATES to the folder of fullchain.pem and privkey.pem}:/etc/ssl/matchai:ro
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: matchai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "matchai"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7.4
    command: ["redis-server", "--appendonly", "yes"]
    volumes: ["redis:/data"]
    restart: unless-stopped

configs:
  upstream:
    content: |
      upstream matchai {
          server 172.28.66.11:6655;
          server 172.28.66.12:6655;
          keepalive 32;
          keepalive_timeout 5s;
      }

networks:
  default:
    # Fixed addresses, since nginx reads them once and a recreated container would get another.
    ipam:
      config: [{ subnet: 172.28.66.0/24, ip_range: 172.28.66.128/25 }]

volumes:
  replica-1:
  replica-2:
  postgres:
  redis:
