FROM python:3.11-slim

ENV EDUFORM_DATA_DIR=/data PYTHONUNBUFFERED=1

WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . ./
RUN pip install --no-cache-dir --no-deps . \
    && useradd --uid 10001 eduform \
    && install --directory --owner eduform --mode 700 /data

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]
CMD ["eduform", "serve", "--host", "0.0.0.0"]
