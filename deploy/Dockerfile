# From the project's root: docker build -f deploy/Dockerfile -t logicaldoc .
# Add --build-arg BROWSER=1 for Chromium, which render=auto and render=always need.

FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY crawler crawler
COPY extraction extraction
RUN python -m venv /opt/logicaldoc && /opt/logicaldoc/bin/pip install --no-cache-dir ".[all]"

FROM python:3.11-slim
ARG BROWSER=""
RUN apt-get update \
    && apt-get install -y --no-install-recommends tini ${BROWSER:+chromium} \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data logicaldoc
COPY --from=build /opt/logicaldoc /opt/logicaldoc
ENV PATH=/opt/logicaldoc/bin:$PATH SCRAPY_SETTINGS_MODULE=crawler.settings PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
# tini reaps the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "logicaldoc"]
CMD ["--help"]
