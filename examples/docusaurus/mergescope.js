import 'mergescope';
