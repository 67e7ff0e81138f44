/* Renders a valley of the Mandelbrot set as a relief, one tile a task. While it runs, preview.png
 * shows each tile tinted by the member that computed it; picture.png is the result without tints.
 *
 * Usage: render [SAMPLES], where a pixel is the mean of SAMPLES x SAMPLES points */
#include <gridspan.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 20, COLUMNS = 48, ROWS = 27, WIDTH = COLUMNS * TILE, HEIGHT = ROWS * TILE };
enum { TILES = COLUMNS * ROWS, MOST_ITERATIONS = 3000 };

typedef struct {
    int32_t x, y, samples;
} tile;

typedef uint8_t pixels[TILE][TILE][3];

/* A row of a PNG starts with a byte for its filter, here none. */
typedef struct {
    uint8_t filter, pixel[WIDTH][3];
} row;

/* Adds the colour of a point: its hue from how soon it escapes, its light from the slope there. */
static void add_colour(double x, double y, double sum[3]) {
    double cx = -0.7459 + (x - WIDTH / 2) * 7.5e-6, cy = 0.1137 - (y - HEIGHT / 2) * 7.5e-6;
    double zx = 0, zy = 0, dx = 0, dy = 0;
    for (int n = 0; n < MOST_ITERATIONS; n++) {
        double next_dx = 2 * (zx * dx - zy * dy) + 1, next_zx = zx * zx - zy * zy + cx;
        dy = 2 * (zx * dy + zy * dx), dx = next_dx;
        zy = 2 * zx * zy + cy, zx = next_zx;
        if (zx * zx + zy * zy < 1e6) continue;
        double depth = log(n + 1 - log2(log(zx * zx + zy * zy)));
        double ux = zx * dx + zy * dy, uy = zy * dx - zx * dy;
        double light = 0.72 + 0.2 * (uy - ux) / (sqrt(ux * ux + uy * uy) + 1e-300);
        for (int i = 0; i < 3; i++)
            sum[i] += light * (0.5 + 0.5 * cos(3.1 * depth + 0.6 * i + 2.6));
        return;
    }
}

static void render_tile(const void *task, void *result, void *context) {
    (void)context;
    const tile *at = task;
    pixels *out = result;
    int n = at->samples;
    for (int y = 0; y < TILE; y++) {
        for (int x = 0; x < TILE; x++) {
            double sum[3] = {0};
            for (int i = 0; i < n * n; i++)
                add_colour(at->x + x + (i % n + 0.5) / n, at->y + y + (i / n + 0.5) / n, sum);
            for (int i = 0; i < 3; i++) (*out)[y][x][i] = (uint8_t)(250 * sum[i] / (n * n));
        }
    }
}

static uint8_t *put32(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) *at++ = (uint8_t)(value >> (24 - 8 * i));
    return at;
}

/* The chunk starts with its type of four letters. */
static void write_chunk(FILE *file, const uint8_t *chunk, const uint8_t *end) {
    uint32_t crc = 0xffffffff;
    for (const uint8_t *at = chunk; at < end; at++) {
        crc ^= *at;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    uint8_t word[4];
    put32(word, (uint32_t)(end - chunk - 4));
    fwrite(word, 1, 4, file);
    fwrite(chunk, 1, (size_t)(end - chunk), file);
    put32(word, ~crc);
    fwrite(word, 1, 4, file);
}

/* Without compression: each row is a stored block. The rename spares readers half a file. */
static void write_png(const char *name, const row *rows) {
    static uint8_t data[HEIGHT * (5 + sizeof(row)) + 10] = "IDAT\x78\x01";
    uint8_t header[17] = "IHDR", last[] = "IEND", *at = data + 6;
    memcpy(put32(put32(header + 4, WIDTH), HEIGHT), "\x08\x02", 2);
    uint32_t low = 1, high = 0, size = sizeof(row);
    for (int y = 0; y < HEIGHT; y++) {
        *at++ = y == HEIGHT - 1;
        for (int i = 0; i < 4; i++) *at++ = (uint8_t)((size | ~size << 16) >> 8 * i);
        memcpy(at, &rows[y], size);
        for (uint32_t i = 0; i < size; i++)
            low = (low + *at++) % 65521, high = (high + low) % 65521;
    }
    FILE *file = fopen("unfinished.png", "wb");
    if (file) {
        fputs("\x89PNG\r\n\x1a\n", file);
        write_chunk(file, header, header + sizeof header);
        write_chunk(file, data, put32(at, high << 16 | low));
        write_chunk(file, last, last + 4);
    }
    if (!file || fclose(file) || rename("unfinished.png", name)) perror(name);
}

static tile tiles[TILES];
static row picture[HEIGHT], preview[HEIGHT];

static void place_tile(int index, const void *result, int id, void *context) {
    const uint8_t *from = result;
    double *written = context;
    for (int i = 0; i < 3; i++) {
        /* By the golden angle, so that neighbouring ids differ most. */
        double tint = 127 + 127 * cos(2.4 * id + 2.094 * i);
        for (int at = 0; at < TILE * TILE; at++) {
            int x = tiles[index].x + at % TILE, y = tiles[index].y + at / TILE;
            picture[y].pixel[x][i] = from[3 * at + i];
            preview[y].pixel[x][i] = (uint8_t)(0.65 * from[3 * at + i] + 0.35 * tint);
        }
    }
    if (MPI_Wtime() - *written < 0.5) return;
    write_png("preview.png", preview);
    *written = MPI_Wtime();
}

static int from_centre(const tile *at) {
    int x = 2 * at->x + TILE - WIDTH, y = 2 * at->y + TILE - HEIGHT;
    return x * x + y * y;
}

static int centre_first(const void *a, const void *b) { return from_centre(a) - from_centre(b); }

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int samples = argc > 1 ? atoi(argv[1]) : 10;
    if (samples < 1 || samples > 1000) {
        fprintf(stderr, "usage: render [SAMPLES], with 1 to 1000 samples\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Comm comm = MPI_COMM_WORLD;
    double written = MPI_Wtime();
    gridspan_farm_setup setup = {.task_size = sizeof(tile),
                                 .result_size = sizeof(pixels),
                                 .work = render_tile,
                                 .context = &written};
    /* Only rank 0 gets a farm. The others compute in here until it is closed. */
    gridspan_farm *farm = gridspan_farm_open(&comm, &setup);
    if (farm) {
        for (int i = 0; i < TILES; i++)
            tiles[i] = (tile){i % COLUMNS * TILE, i / COLUMNS * TILE, samples};
        qsort(tiles, TILES, sizeof(tile), centre_first);
        gridspan_farm_run(farm, TILES, tiles, NULL, place_tile);
        write_png("preview.png", preview);
        write_png("picture.png", picture);
        for (int id = 0; id < gridspan_farm_count(farm).ids; id++) {
            gridspan_farm_share share = gridspan_farm_share_of(farm, id);
            if (share.tasks == 0) continue;
            printf("member %d (%s): %lld tiles\n", id, share.portable ? "portable" : "fixed",
                   share.tasks);
        }
        printf("picture.png: %d tiles\n", TILES);
        gridspan_farm_close(farm);
    }
    return MPI_Finalize();
}
