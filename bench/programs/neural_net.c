// Trains a small neural network by backpropagation: dot products and updates of rows of single floats.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 28000, INPUTS = 12 };
static const float RATE = 0.005f, LEAK = 0.1f;

typedef struct { uint64_t state; } Rng;

// A random number from 0 to below 1.
static double fraction(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) / 2147483648.0;
}

// `weights` has a row for each output. `errors` holds the loss's slope by each output.
typedef struct { int64_t width, units; float *weights, *biases, *outputs, *errors; } Layer;

static float *zeros(int64_t count) { return calloc(count, sizeof(float)); }

static Layer random_layer(int64_t inputs, int64_t outputs, Rng *rng) {
    float *weights = zeros(inputs * outputs);
    for (int64_t i = 0; i < inputs * outputs; i++) weights[i] = 0.5 * fraction(rng) - 0.25;
    return (Layer){inputs, outputs, weights, zeros(outputs), zeros(outputs), zeros(outputs)};
}

static void forward(Layer *layer, const float *inputs) {
    for (int64_t unit = 0; unit < layer->units; unit++) {
        const float *row = layer->weights + unit * layer->width;
        float sum = layer->biases[unit];
        for (int64_t i = 0; i < layer->width; i++) sum += row[i] * inputs[i];
        layer->outputs[unit] = sum > 0 ? sum : LEAK * sum;
    }
}

// Takes a step against the gradient, and hands the errors on to the inputs.
static void backward(Layer *layer, const float *inputs, float *input_errors) {
    memset(input_errors, 0, layer->width * sizeof(float));
    for (int64_t unit = 0; unit < layer->units; unit++) {
        float slope = layer->outputs[unit] > 0 ? layer->errors[unit] : LEAK * layer->errors[unit];
        float *row = layer->weights + unit * layer->width;
        for (int64_t i = 0; i < layer->width; i++) {
            input_errors[i] += slope * row[i];
            row[i] -= RATE * slope * inputs[i];
        }
        layer->biases[unit] -= RATE * slope;
    }
}

// Learns from one example, and gives its loss.
static float train(Layer *layers, int64_t count, const float *inputs, const float *targets) {
    forward(&layers[0], inputs);
    for (int64_t i = 1; i < count; i++) forward(&layers[i], layers[i - 1].outputs);
    Layer *last = &layers[count - 1];
    float loss = 0;
    for (int64_t i = 0; i < last->units; i++) {
        float error = last->outputs[i] - targets[i];
        last->errors[i] = error;
        loss += error * error;
    }
    for (int64_t i = count - 1; i >= 1; i--) backward(&layers[i], layers[i - 1].outputs, layers[i - 1].errors);
    float unused[INPUTS];
    backward(&layers[0], inputs, unused);
    return loss;
}

int main(void) {
    Rng rng = {8};
    Layer layers[3];
    layers[0] = random_layer(INPUTS, 40, &rng);
    layers[1] = random_layer(40, 24, &rng);
    layers[2] = random_layer(24, 3, &rng);
    for (int64_t epoch = 0; epoch < 2; epoch++) {
        double loss = 0;
        for (int64_t round = 0; round < ROUNDS; round++) {
            float in[INPUTS];
            for (int64_t i = 0; i < INPUTS; i++) in[i] = fraction(&rng);
            float targets[] = {in[0] * in[1], in[2] + in[3] * in[4], in[6] > in[5] ? in[6] : in[5]};
            loss += train(layers, 3, in, targets);
        }
        printf("%.6f\n", loss);
    }
}
