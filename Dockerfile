FROM python:3.15-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/matchai \
    && /opt/matchai/bin/pip install --no-cache-dir --constraint requirements.lock ".[postgres,redis]"

FROM python:3.15-slim
RUN useradd --uid 10001 --create-home matchai && install -d -o matchai -m 700 /data
COPY --from=build /opt/matchai /opt/matchai
ENV PATH=/opt/matchai/bin:$PATH MATCHAI_DATA=/data MATCHAI_HOST=0.0.0.0
USER 10001
WORKDIR /home/matchai
VOLUME /data
EXPOSE 6655
# A first start builds the index.
HEALTHCHECK --interval=10s --start-period=10m \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:6655/healthz')"]
ENTRYPOINT ["matchai"]
CMD ["serve"]
