// SPDX-License-Identifier: GPL-3.0-or-later
// A ray tracer looks over a plain of spheres and cubes, one to each cell of a square grid. Any ray
// may meet any object, so every rank needs the whole 560 MiB scene. It is built with malloc inside
// a `single`, method tables and all. Ranks draw bands of one shared image.
//
//     raytrace [SCENE_MIB [IMAGE_SIDE [FILE.ppm]]]
#include "app.h"

#include <math.h>

enum {
    LARGEST_SIDE = 2048,
    CHECKED_PIXELS = 256
};
enum axis {
    X,
    Y,
    UP,
    AXES
};
enum {
    COLOURS = 3
};
static const double SUN[AXES] = {0.48, -0.6, 0.64}, SKY[COLOURS] = {0.6, 0.75, 0.95};

struct ray {
    double origin[AXES], direction[AXES]; // The direction has length 1.
};

struct object {
    const struct shape *shape;
    double centre[AXES], radius, colour[COLOURS];
};

struct shape {
    double (*distance)(const struct object *, const struct ray *); // INFINITY for a miss.
    double (*sunlight)(const struct object *, const double point[AXES]);
};

struct scene {
    int side;
    struct object *rows[]; // rows[y][x] stands within the unit cube at (x, y, 0).
};

static struct scene *scene;
#pragma hls node(scene)
static unsigned char image[LARGEST_SIDE * LARGEST_SIDE][COLOURS];
#pragma hls node(image) concurrent

static int image_side;
// Private as ever: whichever rank built the scene, a method runs as the rank that calls it.
static long tests_asked, tests_run;

static double sphere_distance(const struct object *sphere, const struct ray *ray) {
    tests_run++;
    double along = 0, square = 0;
    for (enum axis axis = 0; axis < AXES; axis++) {
        double offset = sphere->centre[axis] - ray->origin[axis];
        along += offset * ray->direction[axis];
        square += offset * offset;
    }
    double inside = sphere->radius * sphere->radius - (square - along * along);
    return inside > 0 && along > sqrt(inside) ? along - sqrt(inside) : INFINITY;
}

static double sphere_sunlight(const struct object *sphere, const double point[AXES]) {
    double cosine = 0;
    for (enum axis axis = 0; axis < AXES; axis++)
        cosine += SUN[axis] * (point[axis] - sphere->centre[axis]) / sphere->radius;
    return cosine;
}

static double cube_distance(const struct object *cube, const struct ray *ray) {
    tests_run++;
    double entry = -INFINITY, leaving = INFINITY;
    for (enum axis axis = 0; axis < AXES; axis++) {
        double offset = cube->centre[axis] - ray->origin[axis];
        double half = copysign(cube->radius, ray->direction[axis]);
        entry = fmax(entry, (offset - half) / ray->direction[axis]);
        leaving = fmin(leaving, (offset + half) / ray->direction[axis]);
    }
    return 0 < entry && entry < leaving ? entry : INFINITY;
}

static double cube_sunlight(const struct object *cube, const double point[AXES]) {
    enum axis face = X;
    for (enum axis axis = Y; axis < AXES; axis++)
        if (fabs(point[axis] - cube->centre[axis]) > fabs(point[face] - cube->centre[face]))
            face = axis;
    return point[face] > cube->centre[face] ? SUN[face] : -SUN[face];
}

static const struct shape SHAPES[] = {{sphere_distance, sphere_sunlight},
                                      {cube_distance, cube_sunlight}};

static struct scene *build_scene(int side) {
    struct scene *built = malloc(sizeof *built + side * sizeof(struct object *));
    require(built != NULL, "there is memory for the scene");
    built->side = side;
    for (int y = 0; y < side; y++) {
        built->rows[y] = malloc(side * sizeof(struct object));
        require(built->rows[y] != NULL, "there is memory for the scene");
        for (int x = 0; x < side; x++) {
            uint64_t seed = 5 * ((uint64_t)y * side + x);
            double radius = 0.15 + 0.3 * random_fraction(seed);
            built->rows[y][x] = (struct object){
                &SHAPES[scramble(seed + 1) >> 63],
                {x + 0.5, y + 0.5, radius},
                radius,
                {random_fraction(seed + 2), random_fraction(seed + 3), random_fraction(seed + 4)}};
        }
    }
    return built;
}

static void free_scene(struct scene *built) {
    for (int y = 0; y < built->side; y++)
        free(built->rows[y]);
    free(built);
}

static double distance_to(const struct object *object, const struct ray *ray) {
    tests_asked++;
    return object->shape->distance(object, ray);
}

// Walks the cells under the ray in order, so the first hit is the nearest. NULL is a miss.
static const struct object *first_hit(const struct ray *ray) {
    int cell[] = {(int)ray->origin[X], (int)ray->origin[Y]};
    while (cell[X] >= 0 && cell[X] < scene->side && cell[Y] >= 0 && cell[Y] < scene->side) {
        const struct object *object = &scene->rows[cell[Y]][cell[X]];
        if (distance_to(object, ray) < INFINITY)
            return object;
        double border[2];
        for (enum axis axis = X; axis <= Y; axis++)
            border[axis] = fabs((cell[axis] + (ray->direction[axis] >= 0) - ray->origin[axis]) /
                                ray->direction[axis]);
        enum axis axis = border[X] < border[Y] ? X : Y;
        double height = ray->origin[UP] + border[axis] * ray->direction[UP];
        if (ray->direction[UP] < 0 ? height < 0 : height > 1)
            break;
        cell[axis] += ray->direction[axis] >= 0 ? 1 : -1;
    }
    return NULL;
}

// The camera hovers over the middle of one edge, with the horizon just above the picture.
static struct ray ray_through(int pixel) {
    int row = pixel / image_side, column = pixel % image_side;
    double across = (column + 0.5) / image_side - 0.5, down = (row + 0.5) / image_side;
    double length = sqrt(across * across + 1 + down * down);
    return (struct ray){{scene->side / 2.0, 0, 6}, {across / length, 1 / length, -down / length}};
}

static void draw(int pixel, unsigned char colour[COLOURS]) {
    struct ray ray = ray_through(pixel), to_sun;
    const struct object *object = first_hit(&ray);
    double distance = object ? distance_to(object, &ray) : -ray.origin[UP] / ray.direction[UP];
    for (enum axis axis = 0; axis < AXES; axis++) {
        to_sun.origin[axis] = ray.origin[axis] + (distance - 1e-6) * ray.direction[axis];
        to_sun.direction[axis] = SUN[axis];
    }
    double sunlight = object ? object->shape->sunlight(object, to_sun.origin) : SUN[UP];
    double light = 0.25 + (sunlight > 0 && !first_hit(&to_sun) ? 0.75 * sunlight : 0);
    double clearness = exp(-distance / 200);
    for (int i = 0; i < COLOURS; i++) {
        double surface = light * (object ? object->colour[i] : 0.8);
        colour[i] = (unsigned char)(255 * (clearness * surface + (1 - clearness) * SKY[i]));
    }
}

static void draw_image(void) {
    int pixels = image_side * image_side, counts[ranks], starts[ranks];
    for (int pixel = first_of(rank, pixels); pixel < first_of(rank + 1, pixels); pixel++)
        draw(pixel, image[pixel]);
    for (int owner = 0; owner < ranks; owner++) {
        starts[owner] = COLOURS * first_of(owner, pixels);
        counts[owner] = COLOURS * first_of(owner + 1, pixels) - starts[owner];
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, image, counts, starts, MPI_BYTE, MPI_COMM_WORLD);
}

static const struct object *nearest_of_all(const struct ray *ray) {
    const struct object *nearest = NULL;
    double least = INFINITY;
    for (int y = 0; y < scene->side; y++) {
        for (int x = 0; x < scene->side; x++) {
            double distance = distance_to(&scene->rows[y][x], ray);
            if (distance < least) {
                least = distance;
                nearest = &scene->rows[y][x];
            }
        }
    }
    return nearest;
}

static void check(void) {
    int pixel = 0;
    for (int i = 0; i < CHECKED_PIXELS; i++) {
        unsigned char colour[COLOURS];
        pixel = (int)(random_fraction(rank * CHECKED_PIXELS + i) * image_side * image_side);
        draw(pixel, colour);
        require(memcmp(colour, image[pixel], COLOURS) == 0, "all ranks draw a pixel alike");
    }
    struct ray ray = ray_through(pixel);
    require(first_hit(&ray) == nearest_of_all(&ray), "the walk finds the nearest object");
    require(tests_run == tests_asked, "methods count in the calling rank's globals");
}

static void save_image(const char *path) {
    size_t pixels = (size_t)image_side * image_side;
    FILE *file = fopen(path, "wb");
    if (file && fprintf(file, "P6 %d %d 255\n", image_side, image_side) > 0 &&
        fwrite(image, COLOURS, pixels, file) == pixels && fclose(file) == 0)
        return;
    perror(path);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

int main(int argc, char **argv) {
    start();
    long mebibytes = argument(argc, argv, 1, "SCENE_MIB", 1, 1 << 16, 560);
    image_side = (int)argument(argc, argv, 2, "IMAGE_SIDE", 1, LARGEST_SIDE, 512);

#pragma hls single(scene)
    scene = build_scene((int)sqrt((double)(mebibytes << 20) / sizeof(struct object)));

    draw_image();
    check();
    report(image, sizeof *image * image_side * image_side);
    if (rank == 0 && argc > 3)
        save_image(argv[3]);

#pragma hls single(scene)
    free_scene(scene);
    return MPI_Finalize();
}
