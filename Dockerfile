FROM python:3.15-slim

# Kernels are compiled for a baseline processor, so that those made at build time serve on any host.
ENV NUMBA_CACHE_DIR=/var/cache/pa-engine/kernels \
    NUMBA_CPU_NAME=generic \
    PA_ENGINE_CACHE=/var/cache/pa-engine/networks \
    MALLOC_ARENA_MAX=2 \
    PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1

WORKDIR /srv/pa-engine
COPY requirements.txt ./
RUN pip install --requirement requirements.txt \
    && useradd --uid 10001 --create-home visitor \
    && install -d -o visitor /var/cache/pa-engine

COPY app.py ./
COPY .streamlit/config.toml .streamlit/
COPY data data/
COPY pages pages/
COPY pa_engine pa_engine/
RUN python -m compileall -q pa_engine

USER 10001
RUN python -m pa_engine.dashboard.warm_up

EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=4)"]
CMD ["streamlit", "run", "app.py", "--server.headless=true", "--server.port=8501"]
