mod fast_paths;
mod helpers;
mod objects;
mod soups;
