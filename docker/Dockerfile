# compose.yaml runs a school from this image. For the one-command site, from the top of the checkout:
#   docker build -f docker/Dockerfile -t camit .
#   docker run -p 127.0.0.1:8000:8000 -v camit:/data camit
FROM python:3.13-slim

# pyrealsense2 links these, and reads uploaded .bag and .db3 files.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libusb-1.0-0 libudev1 \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src \
    && useradd --create-home --uid 10001 camit \
    && install -d -o camit -m 700 /data /srv/media

USER 10001
ENV CAMIT_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8000
CMD ["camit", "serve", "--host", "0.0.0.0"]
